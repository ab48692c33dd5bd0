package dev.belay.itests.bench.recovery;

import dev.belay.api.Attempt;
import dev.belay.api.Belay;
import dev.belay.api.Codec;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.api.RunOptions;
import java.nio.file.Path;
import java.util.Optional;

/** Commits a checkpoint and computes until it is killed; the attempt that restores it takes one step and ends. */
public final class FailoverJob {
    private FailoverJob() {}

    /** Takes a file for its {@link Progress}, which also names the job. */
    public static void main(String[] arguments) {
        Path log = Path.of(arguments[0]);
        try (Belay belay = Belay.connect()) {
            belay.run(
                            JobKey.of("rod-" + log.getFileName()),
                            Codec.of(Rod.class),
                            Codec.of(Long.class),
                            RunOptions.DEFAULTS.withPolicy("fixed:every=1h"),
                            attempt -> solve(attempt, log))
                    .orElseThrow();
        }
    }

    private static long solve(Attempt<Rod> attempt, Path log) {
        Optional<Rod> restored = attempt.restore();
        Rod rod = restored.orElseGet(() -> Rod.random(Failover.MEBIBYTES));
        if (restored.isEmpty()) {
            attempt.checkpoint(rod, Level.REPLICATED);
        }
        Progress.announce(log, attempt.node(), rod);
        while (restored.isEmpty()) {
            rod.step();
            attempt.safepoint(rod);
        }
        return rod.steps();
    }
}
