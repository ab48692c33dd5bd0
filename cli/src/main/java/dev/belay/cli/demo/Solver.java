package dev.belay.cli.demo;

import dev.belay.api.Attempt;
import dev.belay.api.Belay;
import dev.belay.api.Codec;
import dev.belay.api.JobKey;
import dev.belay.api.RunOptions;
import dev.belay.api.Tier;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The demo's job, which uses nothing of Belay's but the public API. It prints its result's digest. */
@Command(name = "solver", hidden = true)
final class Solver implements Runnable {
    static final JobKey KEY = JobKey.of("heat");

    @Parameters
    private Path gauges = Path.of("");

    @Override
    public void run() {
        try (Belay belay = Belay.connect()) {
            RunOptions options = RunOptions.DEFAULTS.withPolicy("fixed:every=500ms");
            System.out.println(belay.run(KEY, Codec.of(Plate.class), Codec.of(String.class), options, this::solve)
                    .orElseThrow());
        }
    }

    private String solve(Attempt<Plate> attempt) throws IOException {
        Plate plate = attempt.restore().orElseGet(Plate::initial);
        int from = plate.step();
        Optional<Tier> tier = attempt.restoredFrom().map(Attempt.Origin::tier);
        Duration stall = Duration.ZERO;
        try (RandomAccessFile gauge =
                new RandomAccessFile(Gauge.file(gauges, attempt.epoch()).toFile(), "rw")) {
            while (plate.step() < Plate.STEPS) {
                // On a machine so fast that the first attempt would finish before the kill, it waits for that.
                if (attempt.epoch() == 1 && plate.step() == Plate.STEPS - 1) {
                    LockSupport.parkNanos(1_000_000);
                } else {
                    plate.advance();
                }
                long before = System.nanoTime();
                attempt.safepoint(plate);
                stall = stall.plusNanos(System.nanoTime() - before);
                new Gauge(attempt.node(), from, tier, plate.step(), stall).write(gauge);
            }
        }
        return plate.digest();
    }
}
