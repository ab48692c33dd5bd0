package dev.belay.hazelcast.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.belay.node.Pairs;
import dev.belay.spi.FaultModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LossModelTest {
    private static final double YEAR = 365 * 86400.0;
    private static final FaultModel.Rates RATES = new FaultModel.Rates(1 / YEAR, 0, Map.of("n0", 20 / YEAR));

    @Test
    void mirroredPairMatchesTheTextbook() {
        LossModel pair = new LossModel(Map.of("a", List.of("b"), "b", List.of("a")), RATES);
        assertThat(pair.meanSeconds(3600)).isCloseTo(YEAR * YEAR / (2 * 3600), withinPercentage(0.1));
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "3, 1", "50, 1", "50, 2", "1000, 1"})
    void formulaAgreesWithSimulation(int size, int copies) {
        Map<String, List<String>> ring = new HashMap<>();
        for (int i = 0; i < size; i++) {
            ring.put(
                    "n" + i,
                    IntStream.rangeClosed(i + 1, i + copies)
                            .mapToObj(next -> "n" + next % size)
                            .toList());
        }
        Pairs.Check check = new LossModel(ring, RATES).check(3600);
        assertThat(check.losses()).isGreaterThan(800);
        assertThat(check.simulatedSeconds()).isCloseTo(check.formulaSeconds(), withinPercentage(12));
    }
}
