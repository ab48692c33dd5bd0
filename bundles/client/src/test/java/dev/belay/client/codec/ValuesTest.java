package dev.belay.client.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.api.BelayException;
import dev.belay.api.Codec;
import dev.belay.api.TypeOf;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.DoubleBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ValuesTest {
    enum Phase {
        SOLID,
        LIQUID
    }

    sealed interface Tree<T> {}

    record Leaf<T>(T value) implements Tree<T> {}

    record Fork<T>(Tree<T> left, Tree<T> right) implements Tree<T> {}

    record Everything(
            short small,
            char letter,
            Float boxed,
            String text,
            Phase phase,
            boolean[] flags,
            int[][] rows,
            Map<String, List<Instant>> times,
            Set<Phase> phases,
            Optional<Duration> pause,
            OptionalLong count,
            Tree<String> tree,
            DoubleBuffer buffer,
            BigDecimal price,
            String nothing) {}

    static final class Solver {
        final double[] first = new double[3];
        double[] current = first;
        Solver self = this;
        Map<String, Integer> sorted = new TreeMap<>();
        transient String note = "fresh";
    }

    record Inner(Random dice) {}

    record Outer(List<Inner> inner) {}

    record Before(int x, int y) {}

    static final class Later {
        record Before(int y, int x) {}
    }

    private static final Everything SAMPLE = new Everything(
            (short) -3,
            'é',
            1.5f,
            "half \ud800 a pair",
            Phase.LIQUID,
            new boolean[] {true, false},
            new int[][] {{1}, null, {}},
            Map.of("a", List.of(Instant.ofEpochSecond(5, 6))),
            Set.of(Phase.SOLID),
            Optional.of(Duration.ofMillis(-7)),
            OptionalLong.empty(),
            new Fork<>(new Leaf<>("l"), new Leaf<>(null)),
            DoubleBuffer.wrap(new double[] {1, 2}),
            new BigDecimal("1.50"),
            null);

    @Test
    void everySupportedTypeComesBack() {
        Everything back = (Everything) copy(Everything.class, SAMPLE);
        assertThat(back).usingRecursiveComparison().ignoringFields("buffer").isEqualTo(SAMPLE);
        assertThat(back.buffer).isEqualTo(SAMPLE.buffer);
    }

    @Test
    void sharedObjectsStaySharedAndSortedMapsSorted() {
        Solver solver = new Solver();
        solver.note = "used";
        Solver back = (Solver) copy(Solver.class, solver);
        assertThat(back.current).isSameAs(back.first);
        assertThat(back.self).isSameAs(back);
        assertThat(back.sorted).isInstanceOf(TreeMap.class);
        assertThat(back.note).isEqualTo("fresh");
    }

    @Test
    void whatWouldComeBackDifferentIsRefused() {
        assertThatThrownBy(() -> Codec.of(Outer.class))
                .hasMessageContaining("Outer.inner.dice, of type java.util.Random");
        assertThatThrownBy(() -> Codec.of(List.class)).hasMessageContaining("not declared");
        Solver solver = new Solver();
        solver.sorted = new TreeMap<>(Comparator.reverseOrder());
        assertThatThrownBy(() -> Values.encode(Solver.class, solver)).hasMessageContaining("comparator");
    }

    @Test
    void formatFollowsTheShape() {
        assertThat(Codec.of(Before.class).format())
                .isEqualTo(Codec.of(Before.class).format())
                .isNotEqualTo(Codec.of(Later.Before.class).format());
        assertThat(Codec.of(new TypeOf<List<Long>>() {}).format())
                .isNotEqualTo(Codec.of(new TypeOf<List<Double>>() {}).format());
    }

    @Test
    void shortInputAndImpossibleLengthsAreRefused() {
        byte[] bytes = Values.encode(Everything.class, SAMPLE);
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> Values.decode(Everything.class, cut)).isInstanceOf(BelayException.class);
        }
        assertThatThrownBy(() -> Values.decode(long[].class, new byte[] {1, -1, -1, -1, 127}))
                .hasMessageContaining("does not fit");
    }

    private static Object copy(Type type, Object value) {
        return Values.decode(type, Values.encode(type, value));
    }
}
