package dev.belay.wrap.watch;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** The program's recent pauses, each with the shape of the file that it had written last. Times are nanoseconds. */
final class Pauses {
    private static final int FEWEST = 8;
    private static final long SECOND = 1_000_000_000;

    /** A busy machine can hold a program up for this long. */
    private static final long HICCUP = 3 * SECOND;

    private static final int USUAL = 3;

    /** Looks are apart, so a pause is only known to have lasted between {@code length} and {@code most}. */
    private record Pause(String after, long length, long most, long ended) {}

    private final Deque<Pause> recent = new ArrayDeque<>();
    private List<Pause> typical = List.of();

    /** A long pause is remembered for twice its length, so that a burst of short ones does not hide it. */
    void add(String after, long length, long most, long now) {
        if (length == 0 && !recent.isEmpty() && now - recent.getLast().ended() < SECOND) {
            return;
        }
        recent.add(new Pause(after, length, most, now));
        Iterator<Pause> oldest = recent.iterator();
        for (int spare = recent.size() - FEWEST; spare > 0; spare--) {
            Pause pause = oldest.next();
            if (now - pause.ended() > 2 * pause.length()) {
                oldest.remove();
            }
        }
        Pause longest = Collections.max(recent, Comparator.comparingLong(Pause::length));
        List<Pause> peers = recent.stream()
                .filter(pause -> pause.after().equals(longest.after()) && !pause.equals(longest))
                .toList();
        boolean hiccup = longest.length() < HICCUP
                && peers.size() >= USUAL
                && peers.stream().allMatch(pause -> 2 * pause.length() < longest.length());
        typical = recent.stream()
                .filter(pause -> !(hiccup && pause.equals(longest)))
                .toList();
    }

    boolean knows(String shape) {
        return typical.stream().anyMatch(pause -> pause.after().equals(shape));
    }

    long longest() {
        return typical.stream().mapToLong(Pause::length).max().orElse(0);
    }

    /** The longest pause after {@code shape} that was certainly shorter than {@code limit}, or zero. */
    long longestAfter(String shape, long limit) {
        return typical.stream()
                .filter(pause -> pause.after().equals(shape) && pause.most() < limit)
                .mapToLong(Pause::length)
                .max()
                .orElse(0);
    }

    long longestAfter(String shape) {
        return longestAfter(shape, Long.MAX_VALUE);
    }
}
