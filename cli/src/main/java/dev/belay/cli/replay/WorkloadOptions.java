package dev.belay.cli.replay;

import dev.belay.replay.Workload;
import dev.belay.replay.trace.Trace;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The jobs to replay. What is not given is chosen to fit the trace. */
final class WorkloadOptions {
    @Option(
            names = "--nodes",
            paramLabel = "N",
            description = "The fleet's size, nodes that never failed included (default: the trace's).")
    private @Nullable Integer nodes;

    @Option(
            names = "--width",
            paramLabel = "N",
            description = "Nodes per job (default: 64, or half of a smaller fleet).")
    private @Nullable Integer width;

    @Option(
            names = "--work",
            paramLabel = "D",
            description = "Each job's compute time (default: 48h, or less on a short trace).")
    private @Nullable Duration work;

    @Option(names = "--checkpoint", paramLabel = "D", description = "How long a checkpoint stops a job (default: 60s).")
    private Duration checkpoint = Duration.ofSeconds(60);

    @Option(names = "--restart", paramLabel = "D", description = "From a fault to computing again (default: 120s).")
    private Duration restart = Duration.ofMinutes(2);

    @Option(
            names = "--warm-up",
            paramLabel = "SHARE",
            description = "The share of the trace that is only learned from (default: 0.5).")
    private double warmUp = 0.5;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "How many jobs to simulate (default: 10000, or fewer if they are very wide).")
    private @Nullable Integer jobs;

    @Option(names = "--seed", paramLabel = "N", description = "Seeds the choice of each job's nodes (default: 1).")
    private long seed = 1;

    /** Adds to {@code notes} what the user may not expect. */
    Workload fit(Trace trace, List<String> notes) {
        int named = trace.nodes().size();
        boolean pool = !trace.joins().isEmpty();
        int size = Math.max(1, trace.fleetSize());
        if (nodes != null && pool) {
            notes.add("--nodes is not used: this history says which nodes there were");
        } else if (nodes != null) {
            size = nodes;
        } else if (!pool && size == named) {
            notes.add("the fleet is taken as the " + named
                    + " nodes in the trace; if others never failed, give its size with --nodes");
        }
        int present = pool ? peak(trace) : size;
        int wide = width == null ? Math.max(1, Math.min(64, present / 2)) : width;
        if (wide > present && pool) {
            throw new IllegalArgumentException(
                    "--width must be at most " + present + ", the most nodes that the fleet had at once");
        }
        long scoredMinutes =
                (long) (Duration.between(trace.start(), trace.end()).toMinutes() * (1 - warmUp));
        // Short enough for a confidence interval, unless that is too short for checkpoints to matter.
        long minutes = Math.max(scoredMinutes / 30, Math.min(scoredMinutes / 4, 6 * 60));
        return new Workload(
                size,
                wide,
                work == null ? Duration.ofMinutes(Math.max(1, Math.min(48 * 60, minutes))) : work,
                checkpoint,
                restart,
                warmUp,
                jobs == null ? Math.min(10_000, 4_000_000 / Math.max(1, wide)) : jobs,
                seed);
    }

    private static int peak(Trace trace) {
        TreeMap<Instant, Integer> changes = new TreeMap<>();
        for (String node : trace.nodes()) {
            changes.merge(trace.joins().getOrDefault(node, trace.start()), 1, Integer::sum);
            changes.merge(trace.leaves().getOrDefault(node, Instant.MAX), -1, Integer::sum);
        }
        int[] sizes = changes.values().stream().mapToInt(Integer::intValue).toArray();
        Arrays.parallelPrefix(sizes, Integer::sum);
        return Math.max(1, Arrays.stream(sizes).max().orElse(1));
    }
}
