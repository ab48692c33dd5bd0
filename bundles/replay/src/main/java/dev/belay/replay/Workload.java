package dev.belay.replay;

import java.time.Duration;

/**
 * The jobs to replay. Each is simulated by itself, on nodes drawn at random from those that are up.
 *
 * @param nodes the fleet's size, nodes that never failed included
 * @param width nodes per job
 * @param work each job's compute time
 * @param warmUp the share of the trace that passes, for the fault model to learn from, before the first job starts
 */
public record Workload(
        int nodes,
        int width,
        Duration work,
        Duration checkpoint,
        Duration restart,
        double warmUp,
        int jobs,
        long seed) {
    private static final int MAX_NODES = 100_000;
    private static final int MAX_JOBS = 100_000;
    private static final long MAX_PLACEMENTS = 20_000_000;

    /** Throws {@link IllegalArgumentException}, naming the command-line option, for a value out of range. */
    public Workload {
        require(nodes >= 1 && nodes <= MAX_NODES, "--nodes must be from 1 to " + MAX_NODES);
        require(
                width >= 1 && width <= nodes,
                "--width must be from 1 to the fleet's " + nodes
                        + " nodes; if some never failed, give the fleet's size with --nodes");
        require(work.compareTo(Duration.ofSeconds(1)) >= 0, "--work must be at least 1s");
        require(!checkpoint.isNegative() && !restart.isNegative(), "--checkpoint and --restart cannot be negative");
        require(warmUp >= 0 && warmUp < 1, "--warm-up is a share of the trace, from 0 to below 1");
        require(jobs >= 1 && jobs <= MAX_JOBS, "--jobs must be from 1 to " + MAX_JOBS);
        require((long) jobs * width <= MAX_PLACEMENTS, "--jobs times --width must be at most " + MAX_PLACEMENTS);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
