package dev.belay.replay.trace;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Pairs the rows of a log, in which a node goes down on one row and comes back on a later one. */
final class EventLog {
    private final List<Entry> faults = new ArrayList<>();
    private final Map<String, Deque<Entry>> open = new HashMap<>();
    private final Map<String, Instant> joins = new HashMap<>();
    private final List<Sheet.Row> unmatched = new ArrayList<>();

    EventLog(List<Entry> entries) {
        List<Entry> ordered = new ArrayList<>(entries);
        if (!ordered.isEmpty()
                && ordered.get(0)
                        .start()
                        .isAfter(ordered.get(ordered.size() - 1).start())) {
            // In a log that runs newest first, so do the rows of one instant.
            Collections.reverse(ordered);
        }
        ordered.sort(Comparator.comparing(Entry::start));
        ordered.forEach(this::add);
        open.values().forEach(faults::addAll);
    }

    List<Entry> faults() {
        return faults;
    }

    Map<String, Instant> joins() {
        return joins;
    }

    /** The nodes that were removed and never added again. */
    Map<String, Instant> leaves() {
        return faults.stream()
                .filter(fault -> fault.change() == Entry.Change.REMOVE && fault.end() == null)
                .collect(Collectors.toMap(Entry::node, Entry::start, (first, again) -> first));
    }

    /** Repairs of faults that began before the log did. */
    List<Sheet.Row> unmatched() {
        return unmatched;
    }

    private void add(Entry entry) {
        boolean first = !open.containsKey(entry.node());
        Deque<Entry> pending = open.computeIfAbsent(entry.node(), node -> new ArrayDeque<>());
        if (entry.change() == Entry.Change.DOWN || entry.change() == Entry.Change.REMOVE) {
            pending.add(entry);
        } else if (!pending.isEmpty()) {
            // Faults on one node can overlap, so a repair ends the oldest of its own cause.
            Entry fault = pending.stream()
                    .limit(100)
                    .filter(each -> each.cause().equals(entry.cause()))
                    .findFirst()
                    .orElse(pending.getFirst());
            pending.remove(fault);
            faults.add(fault.endingAt(entry.start()));
        } else if (entry.change() == Entry.Change.UP) {
            unmatched.add(entry.row());
        } else if (first) {
            joins.put(entry.node(), entry.start());
        }
    }
}
