package dev.belay.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.core.upkeep.HeldMemory;
import dev.belay.spi.cluster.Member;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Old and new attempts, flushes and sweeps take turns at random over a wire that drops, doubles and delays. No store
 * loses anything, so every copy that the record lists must be whole at all times.
 */
class InterleavingTest {
    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyListedCopyIsWholeAndNoCommitIsLost(int seed) throws IOException {
        Random random = new Random(seed);
        World world = new World();
        TestNode checker = world.node("checker");
        List<TestNode> nodes = List.of(world.node("a", "b"), world.node("b", "c"), world.node("c", "a"));
        nodes.get(0).advertise(Member.MEMORY_BUDGET, "100000000");
        TestJob first = nodes.get(0).takeOver();
        first.save(1);
        List<TestJob> attempts = new ArrayList<>(List.of(first));
        Unreliable wire = new Unreliable(random);
        nodes.forEach(node -> node.wire = wire);
        int acknowledged = 1;
        for (int step = 2; step < 50; step++) {
            TestNode node = nodes.get(random.nextInt(nodes.size()));
            world.now = world.now.plusSeconds(random.nextInt(200));
            try {
                switch (random.nextInt(10)) {
                    case 0 -> {
                        TestJob next = node.takeOver();
                        attempts.add(0, next);
                        assertThat(next.restore()).isGreaterThanOrEqualTo(acknowledged);
                    }
                    case 1 -> node.attempts.tick();
                    case 2 -> new HeldMemory(node.site).flushAll();
                    case 3 -> new HeldMemory(node.site).tidy();
                    case 4 -> wire.deliverOne();
                    default -> {
                        attempts.get(random.nextInt(4) == 0 ? random.nextInt(attempts.size()) : 0)
                                .save(step);
                        acknowledged = step;
                    }
                }
            } catch (BelayException e) {
                assertThat(e.reason())
                        .as(e.getMessage())
                        .isIn(Reason.SUPERSEDED, Reason.UNREACHABLE, Reason.NOT_STORED);
            }
            assertThat(checker.jobs().verify(TestNode.JOB))
                    .as("after step %d", step)
                    .allMatch(check -> check.problem().isEmpty());
            wire.deliverOne();
        }
        assertThat(checker.takeOver().restore()).isGreaterThanOrEqualTo(acknowledged);
    }

    private static final class Unreliable extends Wire {
        private final List<Effect<?>> delayed = new ArrayList<>();
        private final Random random;

        Unreliable(Random random) {
            this.random = random;
        }

        @Override
        <T> T send(String request, Effect<T> effect) throws IOException {
            int fate = request.equals("get") || request.equals("ledger read")
                    ? -1
                    : random.nextInt(request.equals("sweep") ? 4 : 40);
            if (fate == 0) {
                delayed.add(effect);
                throw new IOException("delayed");
            }
            T reply = effect.apply();
            if (fate == 1) {
                throw new IOException("the reply was lost");
            }
            return fate == 2 ? effect.apply() : reply;
        }

        void deliverOne() throws IOException {
            if (!delayed.isEmpty() && random.nextInt(3) == 0) {
                delayed.remove(random.nextInt(delayed.size())).apply();
            }
        }
    }
}
