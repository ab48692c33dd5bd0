package dev.belay.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.contracts.PairingPolicyContract;
import dev.belay.spi.ClusterView;
import dev.belay.spi.PairingPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RingPairingTest extends PairingPolicyContract {
    @Override
    protected PairingPolicy policy() {
        return new RingPairing();
    }

    @Test
    void staysARingThroughAJoinAndALoss() {
        List<ClusterView.Node> nodes = new ArrayList<>(flat(12));
        ClusterView.Node late = nodes.remove(5);
        Map<String, List<String>> ring = pair(nodes, 1, Map.of());
        assertThat(ring)
                .containsEntry("n4", List.of("n6"))
                .containsEntry("n9", List.of("n10"))
                .containsEntry("n11", List.of("n0"));

        nodes.add(late);
        Map<String, List<String>> joined = pair(nodes, 1, ring);
        assertThat(joined).containsEntry("n4", List.of("n5")).containsEntry("n5", List.of("n6"));
        assertThat(moved(ring, joined)).isOne();
        nodes.remove(late);
        assertThat(pair(nodes, 1, joined)).isEqualTo(ring);
    }

    @Test
    void twoCopiesGoToTheNextTwo() {
        assertThat(pair(flat(5), 2, Map.of()))
                .containsEntry("n1", List.of("n2", "n3"))
                .containsEntry("n4", List.of("n0", "n1"));
    }
}
