package dev.belay.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.Belay;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import java.io.IOException;

/** From a safepoint to {@code REPLICATED} with a share of the state changed, against writing all of it to an IMap. */
record CommitCase(double share) implements Case {
    @Override
    public Figures run(Bench bench) throws IOException {
        State state = new State();
        JobKey key = JobKey.of("commit");
        bench.grid(2);
        try (MapBaseline map = new MapBaseline(bench);
                Belay belay = bench.connect("node-1")) {
            return State.measure(belay, key, State.CODEC, Bench.ON_REQUEST, attempt -> {
                Figures figures = bench.interleave(
                        "ms",
                        3,
                        () -> {
                            state.change(share);
                            double millis = Bench.millis(() -> attempt.checkpoint(state.cells, Level.REPLICATED));
                            bench.replicated(key);
                            return millis;
                        },
                        () -> Bench.millis(() -> map.write(state.cells)));
                assertThat((double) bench.replicated(key).sentBytes() / State.BYTES)
                        .as("the share of the bytes that was sent")
                        .isBetween(0.99 * share, 1.2 * share);
                state.check(attempt);
                return figures;
            });
        }
    }
}
