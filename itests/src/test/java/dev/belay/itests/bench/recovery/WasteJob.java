package dev.belay.itests.bench.recovery;

import dev.belay.api.Belay;
import dev.belay.api.Codec;
import dev.belay.api.JobKey;
import dev.belay.api.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One solver, unprotected or protected in one of two ways. It prints the checksum of its result. */
public final class WasteJob {
    private WasteJob() {}

    /** Takes the size in MiB, the steps, and {@code bare}, {@code belay KEY} or {@code file PATH SECONDS}. */
    public static void main(String[] arguments) throws IOException {
        int size = Integer.parseInt(arguments[0]);
        long steps = Long.parseLong(arguments[1]);
        System.out.println(
                switch (arguments[2]) {
                    case "belay" -> withBelay(size, steps, JobKey.of(arguments[3]));
                    case "file" -> withFile(size, steps, Path.of(arguments[3]), Double.parseDouble(arguments[4]));
                    default -> withFile(size, steps, Path.of("never-written"), Double.POSITIVE_INFINITY);
                });
    }

    private static int withFile(int size, long steps, Path file, double interval) throws IOException {
        Rod rod = Files.exists(file) ? Rod.load(file) : Rod.random(size);
        long saved = System.nanoTime();
        while (rod.steps() < steps) {
            if ((System.nanoTime() - saved) / 1e9 >= interval) {
                rod.save(file);
                saved = System.nanoTime();
            }
            rod.step();
        }
        return rod.checksum();
    }

    private static int withBelay(int size, long steps, JobKey key) {
        try (Belay belay = Belay.connect()) {
            return belay.run(key, Codec.of(Rod.class), Codec.of(Integer.class), RunOptions.DEFAULTS, attempt -> {
                        Rod rod = attempt.restore().orElseGet(() -> Rod.random(size));
                        while (rod.steps() < steps) {
                            rod.step();
                            attempt.safepoint(rod);
                        }
                        return rod.checksum();
                    })
                    .orElseThrow();
        }
    }
}
