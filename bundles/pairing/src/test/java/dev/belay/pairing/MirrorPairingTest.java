package dev.belay.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.contracts.PairingPolicyContract;
import dev.belay.spi.ClusterView;
import dev.belay.spi.PairingPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MirrorPairingTest extends PairingPolicyContract {
    @Override
    protected PairingPolicy policy() {
        return new MirrorPairing();
    }

    @Test
    void neighboursHoldEachOtherAndTheOddOneBorrows() {
        assertThat(pair(flat(5), 1, Map.of()))
                .isEqualTo(Map.of(
                        "n0",
                        List.of("n1"),
                        "n1",
                        List.of("n0"),
                        "n2",
                        List.of("n3"),
                        "n3",
                        List.of("n2"),
                        "n4",
                        List.of("n3")));
    }

    @Test
    void lossMovesOnlyTheWidowAndTheReturnMovesItBack() {
        Map<String, List<String>> whole = pair(flat(8), 1, Map.of());
        Map<String, List<String>> short1 = pair(flat(8).subList(1, 8), 1, whole);
        assertThat(moved(whole, short1)).isOne();
        assertThat(pair(flat(8), 1, short1)).isEqualTo(whole);
    }

    @Test
    void smallRackThatGrowsTakesItsShare() {
        List<ClusterView.Node> nodes = new ArrayList<>(
                IntStream.range(0, 8).mapToObj(i -> node("a" + i, "a/" + i)).toList());
        nodes.add(node("b0", "b/0"));
        Map<String, List<String>> one = pair(nodes, 1, Map.of());
        nodes.add(node("b1", "b/1"));
        Map<String, List<String>> two = pair(nodes, 1, one);
        assertThat(List.of(load(one, "b0"), load(two, "b0"), moved(one, two))).containsExactly(8L, 4L, 4L);
    }
}
