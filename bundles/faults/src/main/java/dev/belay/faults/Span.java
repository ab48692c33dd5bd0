package dev.belay.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A stretch of time. */
public record Span(Instant from, Instant to) {
    private static final int MAX_SPANS = 64;

    Duration length() {
        return from.isBefore(to) ? Duration.between(from, to) : Duration.ZERO;
    }

    Span within(Span bounds) {
        return new Span(later(from, bounds.from), earlier(to, bounds.to));
    }

    /** The same time in spans that are in order, apart and not empty. */
    static List<Span> union(Stream<Span> spans) {
        List<Span> union = new ArrayList<>();
        spans.filter(span -> span.from.isBefore(span.to))
                .sorted(Comparator.comparing(Span::from))
                .forEachOrdered(span -> {
                    int last = union.size() - 1;
                    if (last < 0 || union.get(last).to.isBefore(span.from)) {
                        union.add(span);
                    } else {
                        union.set(last, new Span(union.get(last).from, later(union.get(last).to, span.to)));
                    }
                });
        return union;
    }

    /** Adds a span. The list stays short: the oldest span is slid up to the next, which keeps their length. */
    static List<Span> plus(List<Span> spans, Span added) {
        List<Span> union = union(Stream.concat(spans.stream(), Stream.of(added)));
        while (union.size() > MAX_SPANS) {
            Duration oldest = union.remove(0).length();
            union.set(0, new Span(union.get(0).from.minus(oldest), union.get(0).to));
        }
        return union;
    }

    static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    static Instant later(Instant a, Instant b) {
        return a.isAfter(b) ? a : b;
    }
}
