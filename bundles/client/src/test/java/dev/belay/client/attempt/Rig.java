package dev.belay.client.attempt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belay.api.Attempt;
import dev.belay.api.Belay;
import dev.belay.api.Codec;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.api.Outcome;
import dev.belay.client.snapshot.Slots;
import dev.belay.node.Part;
import java.io.IOException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;

/** A {@link Belay} on a {@link FakeNode}. */
abstract class Rig {
    static final JobKey KEY = JobKey.of("job");
    static final Codec<double[]> CELLS = Codec.of(double[].class);
    static final int RUN = Part.CHUNK_BYTES / Double.BYTES;

    final FakeNode node = new FakeNode();
    volatile long headroom = Long.MAX_VALUE;
    Belay belay = open(Duration.ofSeconds(30));

    Belay open(Duration patience) {
        return new NodeBelay(node, new Slots(() -> headroom), patience);
    }

    @AfterEach
    void close() {
        belay.close();
    }

    static double[] cells(int runs) {
        return new SplittableRandom(runs).doubles((long) runs * RUN).toArray();
    }

    /** Calls safepoints, on this thread, until the condition holds. */
    static <S> void safepointsUntil(Attempt<S> attempt, S state, Callable<Boolean> condition) {
        await().pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofMinutes(1))
                .until(() -> {
                    attempt.safepoint(state);
                    return condition.call();
                });
    }

    /** Leaves the job unfinished, with a checkpoint of each state. */
    void store(double[]... states) {
        Outcome<double[]> outcome = belay.run(KEY, CELLS, attempt -> {
            attempt.restore();
            for (double[] state : states) {
                attempt.checkpoint(state, Level.REPLICATED);
            }
            throw new IOException("crash");
        });
        assertThat(failure(outcome)).hasMessage("crash");
    }

    static Throwable failure(Outcome<?> outcome) {
        return ((Outcome.Failed<?>) outcome).cause();
    }
}
