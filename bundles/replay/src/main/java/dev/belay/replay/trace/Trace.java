package dev.belay.replay.trace;

import dev.belay.spi.Fault;
import dev.belay.spi.NodeHistory;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What happened to a fleet from {@code start} to {@code end}.
 *
 * @param faults one for each record, by start; records of one node and one start share an id
 * @param joins when each node joined, in a pool whose nodes come and go; such a node is gone for good after a fault
 *     with no end. Empty for a fixed fleet
 * @param fleetSize the size that the file declares, or else how many nodes it names
 * @param skipped selected rows that were left out
 * @param notes what was assumed or left out, for the user
 */
public record Trace(List<Fault> faults, Map<String, Instant> joins, int fleetSize, Instant start, Instant end, int skipped, List<String> notes) {
    public Trace {
        faults = faults.stream().sorted(Comparator.comparing(Fault::start).thenComparing(Fault::node)).toList();
        joins = Map.copyOf(joins);
        notes = List.copyOf(notes);
    }

    /** A cluster's own record. It starts when the node that was watched longest must have been first seen. */
    public static Trace of(List<NodeHistory> fleet, Instant now) {
        List<Fault> faults = fleet.stream().flatMap(node -> node.faults().stream()).toList();
        Instant start = Stream.concat(fleet.stream().map(node -> now.minus(node.observed())), faults.stream().map(Fault::start))
                .min(Comparator.naturalOrder()).orElse(now);
        return new Trace(faults, Map.of(), fleet.size(), start, now, 0, List.of());
    }

    /** Each fault once. */
    public List<Fault> distinctFaults() {
        Set<List<String>> seen = new HashSet<>();
        return faults.stream().filter(fault -> seen.add(List.of(fault.node(), fault.id()))).toList();
    }

    /** How many nodes have a fault. */
    public int failedNodes() {
        return (int) faults.stream().map(Fault::node).distinct().count();
    }

    /** Every node that the trace names, sorted. */
    public List<String> nodes() {
        return Stream.concat(joins.keySet().stream(), faults.stream().map(Fault::node)).distinct().sorted().toList();
    }

    /** What was known of the named nodes at {@code now}. To step through a trace, use one {@link Past}. */
    public List<NodeHistory> histories(Instant now) {
        return new Past(this, nodes()).at(now);
    }
}
