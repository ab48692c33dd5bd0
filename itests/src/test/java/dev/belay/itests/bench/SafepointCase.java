package dev.belay.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.belay.api.Attempt;
import dev.belay.api.Belay;
import dev.belay.api.JobKey;
import java.lang.management.ManagementFactory;

/** A safepoint when nothing is due, against a volatile read. */
final class SafepointCase implements Case {
    private static final int CALLS = 20_000;
    private static final int BATCHES = 5_000;

    private volatile boolean flag;

    @Override
    public Figures run(Bench bench) {
        try (Belay belay = Belay.embed(bench.box.home())) {
            return State.measure(belay, JobKey.of("safepoint"), State.CODEC, Bench.ON_REQUEST, attempt -> {
                double[] state = new double[1];
                attempt.safepoint(state);
                return bench.interleave(
                        "ns", 3, () -> nanos(() -> safepoints(attempt, state)), () -> nanos(this::reads));
            });
        }
    }

    private static double nanos(Runnable batch) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = threads.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        for (int i = 0; i < BATCHES; i++) {
            batch.run();
        }
        long took = System.nanoTime() - start;
        assertThat(threads.getCurrentThreadAllocatedBytes() - allocated)
                .as("bytes allocated")
                .isLessThan(100_000);
        return (double) took / BATCHES / CALLS;
    }

    private static void safepoints(Attempt<double[]> attempt, double[] state) {
        for (int i = 0; i < CALLS; i++) {
            attempt.safepoint(state);
        }
    }

    private void reads() {
        for (int i = 0; i < CALLS; i++) {
            if (flag) {
                throw new IllegalStateException();
            }
        }
    }
}
