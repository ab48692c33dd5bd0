package dev.belay.replay;

import dev.belay.replay.trace.Trace;
import dev.belay.spi.Fault;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;

/** Traces with known statistics. Repairs take no time, and a node fails every {@code mtbfDays} on average. */
final class Synthetic {
    static final double DAY = 86_400;
    static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

    private Synthetic() {}

    static Trace exponential(int nodes, double days, double mtbfDays, long seed) {
        return renewal(nodes, days, seed, random -> mtbfDays * DAY * random.nextExponential());
    }

    /** Shape 0.5, whose mean is twice its scale. */
    static Trace weibull(int nodes, double days, double mtbfDays, long seed) {
        return renewal(nodes, days, seed, random -> mtbfDays * DAY / 2 * Math.pow(random.nextExponential(), 2));
    }

    /** For a twentieth of the time, in spells of a day on average, the whole fleet fails twenty times as often. */
    static Trace bursty(int nodes, double days, double mtbfDays, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        double calmGap = mtbfDays * DAY / nodes * (0.95 + 0.05 * 20);
        List<Fault> faults = new ArrayList<>();
        boolean storm = false;
        for (double from = 0; from < days * DAY; storm = !storm) {
            double to = Math.min(days * DAY, from + (storm ? 1 : 19) * DAY * random.nextExponential());
            double gap = storm ? calmGap / 20 : calmGap;
            for (double time = from + gap * random.nextExponential();
                    time < to;
                    time += gap * random.nextExponential()) {
                faults.add(fault("n" + random.nextInt(nodes), time));
            }
            from = to;
        }
        return trace(faults, nodes, days * DAY);
    }

    /** Independent faults, and every month a cut that stops a run of nodes: a rack, or now and then the whole fleet. */
    static Trace outages(int nodes, double days, double mtbfDays, long seed) {
        SplittableRandom random = new SplittableRandom(-seed);
        List<Fault> faults =
                new ArrayList<>(exponential(nodes, days, mtbfDays, seed).faults());
        for (double time = 30 * DAY * random.nextExponential();
                time < days * DAY;
                time += 30 * DAY * random.nextExponential()) {
            int size = random.nextInt(4) == 0 ? nodes : nodes / 25;
            int first = random.nextInt(nodes - size + 1);
            for (int node = first; node < first + size; node++) {
                faults.add(fault("n" + node, time));
            }
        }
        return trace(faults, nodes, days * DAY);
    }

    private static Trace renewal(int nodes, double days, long seed, ToDoubleFunction<SplittableRandom> gap) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Fault> faults = new ArrayList<>();
        for (int node = 0; node < nodes; node++) {
            for (double time = gap.applyAsDouble(random); time < days * DAY; time += gap.applyAsDouble(random)) {
                faults.add(fault("n" + node, time));
            }
        }
        return trace(faults, nodes, days * DAY);
    }

    static Fault fault(String node, double seconds) {
        return new Fault(node + "@" + seconds, node, at(seconds), null, "test", Fault.Kind.NODE);
    }

    static Instant at(double seconds) {
        return START.plusMillis(Math.round(seconds * 1000));
    }

    static Trace trace(List<Fault> faults, int nodes, double seconds) {
        return new Trace(faults, Map.of(), Map.of(), nodes, START, at(seconds), 0, List.of());
    }
}
