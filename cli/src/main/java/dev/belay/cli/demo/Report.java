package dev.belay.cli.demo;

import dev.belay.api.Tier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What the demo measured.
 *
 * @param holders the other nodes that held the last checkpoint in memory, as the ledger had it after the kill
 * @param recovery from the kill until the solver had taken a step elsewhere
 * @param stall how long the two attempts stood still for checkpoints
 */
record Report(
        int steps,
        long stateBytes,
        String killedNode,
        int killedAtStep,
        List<String> holders,
        String resumedNode,
        int resumedAtStep,
        Optional<Tier> tier,
        String digest,
        String undisturbedDigest,
        boolean identical,
        int redoneSteps,
        Duration recovery,
        Duration stall) {}
