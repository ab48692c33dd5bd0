package dev.belay.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.Attempt;
import dev.belay.api.Belay;
import dev.belay.api.Codec;
import dev.belay.api.Job;
import dev.belay.api.JobKey;
import dev.belay.api.RunOptions;
import dev.belay.node.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The usual state: 256 MiB that do not compress. */
final class State {
    static final Codec<double[]> CODEC = Codec.of(double[].class);
    static final int BYTES = 256 << 20;
    static final int RUN = Part.CHUNK_BYTES / Double.BYTES;

    private final Random random = new Random(1);
    final double[] cells = new SplittableRandom(1).doubles(BYTES / Double.BYTES).toArray();

    /** The starts of this share of the state's aligned 64 KiB runs, scattered. */
    int[] runs(double share) {
        List<Integer> all =
                IntStream.range(0, cells.length / RUN).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(all, random);
        return all.stream()
                .limit(Math.round(share * all.size()))
                .mapToInt(run -> run * RUN)
                .toArray();
    }

    void change(double share) {
        for (int start : runs(share)) {
            change(start);
        }
    }

    void change(int start) {
        double factor = 1 + random.nextDouble() / 100;
        for (int i = start; i < start + RUN; i++) {
            cells[i] *= factor;
        }
    }

    /** Restores on the job's own attempt, and compares. */
    void check(Attempt<double[]> attempt) {
        check(attempt.restore().orElseThrow());
    }

    void check(double[] restored) {
        assertThat(Arrays.mismatch(restored, cells))
                .as("the first cell that was restored wrong")
                .isEqualTo(-1);
    }

    /** Runs a job whose work is a measurement. */
    static <R> R measure(Belay belay, JobKey key, Codec<double[]> codec, RunOptions options, Job<double[], R> job) {
        AtomicReference<R> measured = new AtomicReference<>();
        belay.run(key, codec, options, attempt -> {
                    measured.set(job.run(attempt));
                    return null;
                })
                .orElseThrow();
        return measured.get();
    }
}
