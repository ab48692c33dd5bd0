package dev.belay.interval.hazard;

import dev.belay.spi.Durations;
import dev.belay.spi.Fault;
import dev.belay.spi.FaultModel;
import dev.belay.spi.NodeHistory;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The fleet's faults of one kind, as plain arrays. Times are seconds from now, so none is above zero. */
final class Stops {
    /** Stops this close to the first of them are one incident. */
    private static final int INCIDENT_SECONDS = 30;

    private static final int STOP_BITS = 30;

    private final Map<Integer, Integer> outages = new TreeMap<>();
    private final int[] leaders;
    private final double began;
    private final int[] first;
    private final double[] watched;
    private final double[] starts;
    private final double[] repairs;
    private final int[] nodes;
    private final long epochSecond;

    Stops(List<NodeHistory> fleet, Fault.Kind kind, Instant now) {
        int most = fleet.stream().mapToInt(node -> node.faults().size()).sum();
        first = new int[fleet.size() + 1];
        watched = new double[fleet.size()];
        starts = new double[most];
        repairs = new double[most];
        nodes = new int[most];
        epochSecond = now.getEpochSecond();
        int count = 0;
        for (int node = 0; node < fleet.size(); node++) {
            watched[node] = Math.max(0, Durations.toSeconds(fleet.get(node).observed()));
            for (Fault fault : fleet.get(node).faults()) {
                if (fault.kind() == kind) {
                    starts[count] = Math.min(0, fault.start().getEpochSecond() - epochSecond);
                    repairs[count] = fault.end() == null
                            ? starts[count]
                            : Math.min(0, fault.end().getEpochSecond() - epochSecond);
                    nodes[count++] = node;
                }
            }
            first[node + 1] = count;
        }
        leaders = group();
        began = Math.min(leaders.length == 0 ? 0 : starts[leaders[0]], -longestWatch());
    }

    int nodes() {
        return watched.length;
    }

    int count() {
        return first[watched.length];
    }

    /** A node's stops are numbered from this up to the next node's. */
    int first(int node) {
        return first[node];
    }

    int node(int stop) {
        return nodes[stop];
    }

    double start(int stop) {
        return starts[stop];
    }

    /** The start, where the repair is not known. */
    double repair(int stop) {
        return repairs[stop];
    }

    long epochSecond(int stop) {
        return epochSecond + (long) starts[stop];
    }

    long now() {
        return epochSecond;
    }

    double watched(int node) {
        return watched[node];
    }

    private double longestWatch() {
        return Arrays.stream(watched).max().orElse(0);
    }

    /** The whole fleet's uptime. */
    double observed() {
        return Arrays.stream(watched).sum();
    }

    /** When the history began. */
    double began() {
        return began;
    }

    /** The first stop of each of the newest incidents, oldest first. */
    int[] incidents(int limit) {
        return Arrays.copyOfRange(leaders, Math.max(0, leaders.length - limit), leaders.length);
    }

    /** The incidents that stopped several nodes, by size. Their shares add up to less than {@code weight}. */
    List<FaultModel.Outage> outages(double weight) {
        double fleet = Math.max(1, observed() / Math.max(1, -began - unwatched()));
        return outages.entrySet().stream()
                .map(size -> new FaultModel.Outage(
                        weight * size.getValue() / (count() + 1), Math.min(1, size.getKey() / fleet)))
                .toList();
    }

    /** The latest stretch that nobody watched. An imported history may have ended long ago, which is not good news. */
    double unwatched() {
        double last = leaders.length == 0 ? 0 : starts[leaders[leaders.length - 1]];
        return Math.min(-last, -began - longestWatch());
    }

    /** Groups the stops into incidents, and counts those of each size above one in {@code outages}. */
    private int[] group() {
        long[] sorted = new long[count()];
        // Whole seconds, within 130 years, above the stop's number: sorting primitives is several times quicker.
        Arrays.setAll(sorted, stop -> (Math.max((long) starts[stop], -(1L << 32)) << STOP_BITS) | stop);
        Arrays.sort(sorted);
        int[] found = new int[sorted.length];
        int incidents = 0;
        for (int from = 0, to = 0; from < sorted.length; from = to) {
            while (to < sorted.length && (sorted[to] >> STOP_BITS) - (sorted[from] >> STOP_BITS) < INCIDENT_SECONDS) {
                to++;
            }
            found[incidents++] = (int) (sorted[from] & ((1 << STOP_BITS) - 1));
            if (to - from > 1) {
                outages.merge(to - from, to - from, Integer::sum);
            }
        }
        return Arrays.copyOf(found, incidents);
    }
}
