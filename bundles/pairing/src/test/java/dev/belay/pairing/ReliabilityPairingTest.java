package dev.belay.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.contracts.PairingPolicyContract;
import dev.belay.spi.ClusterView;
import dev.belay.spi.PairingPolicy;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReliabilityPairingTest extends PairingPolicyContract {
    @Override
    protected PairingPolicy policy() {
        return new ReliabilityPairing();
    }

    @Test
    void pairsTheLeastReliableWithTheMost() {
        assertThat(pair(rated(3, 6, 1, 5, 4, 2), 1, Map.of()))
                .containsEntry("n1", List.of("n2"))
                .containsEntry("n3", List.of("n5"))
                .containsEntry("n4", List.of("n0"));
    }

    @Test
    void changedRateMovesPartnersOnlyWhenItMatters() {
        Map<String, List<String>> before = pair(rated(1, 1, 1, 1, 1, 1), 1, Map.of());
        assertThat(before).containsEntry("n0", List.of("n5"));
        assertThat(pair(rated(1.5, 1, 1, 1, 1, 1.5), 1, before)).isEqualTo(before);
        Map<String, List<String>> after = pair(rated(9, 1, 1, 1, 1, 9), 1, before);
        assertThat(after.get("n0")).doesNotContain("n5");
        assertThat(moved(before, after)).isEqualTo(4);
    }

    private static List<ClusterView.Node> rated(double... rates) {
        return IntStream.range(0, rates.length)
                .mapToObj(i -> new ClusterView.Node("n" + i, "n" + i, BUDGET, BUDGET, RATE * rates[i], List.of()))
                .toList();
    }
}
