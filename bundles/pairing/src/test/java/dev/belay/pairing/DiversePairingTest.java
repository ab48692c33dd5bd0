package dev.belay.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.contracts.PairingPolicyContract;
import dev.belay.spi.ClusterFacts;
import dev.belay.spi.ClusterView;
import dev.belay.spi.Fault;
import dev.belay.spi.PairingPolicy;
import dev.belay.spi.Parameters;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiversePairingTest extends PairingPolicyContract {
    @Override
    protected PairingPolicy policy() {
        return new DiversePairing();
    }

    @Test
    void neighboursAreKeptApartEvenWhenNodesStartInOrder() {
        Map<String, List<String>> pairing = Map.of();
        for (int size = 1; size <= 200; size++) {
            pairing = pair(flat(size), 1, pairing);
        }
        pairing.forEach((name, partners) ->
                assertThat(Math.abs(number(name) - number(partners.get(0)))).isGreaterThan(4));
    }

    @Test
    void partnersThatFailTogetherAreParted() {
        Map<String, List<String>> before = pair(flat(100), 1, Map.of());
        List<String> both = List.of("n0", before.get("n0").get(0));
        assertThat(pair(failing(both, Duration.ofDays(1)), 1, before)).isEqualTo(before);
        Map<String, List<String>> after = pair(failing(both, Duration.ofMinutes(30)), 1, before);
        assertThat(after.get("n0")).doesNotContain(both.get(1));
        assertThat(moved(before, after)).isEqualTo(4);
    }

    @Test
    void nearlyFullHolderKeepsItsPartnerButGetsNoNewOne() {
        List<ClusterView.Node> nodes = new ArrayList<>(flat(6));
        Map<String, List<String>> before = pair(nodes, 1, Map.of());
        nodes.set(2, new ClusterView.Node("n2", "n2", BUDGET, BUDGET / 10, RATE, List.of()));
        assertThat(pair(nodes, 1, before)).isEqualTo(before);
        Map<String, List<String>> fresh = pair(nodes, 1, Map.of());
        assertThat(fresh).hasSize(6);
        assertThat(load(fresh, "n2")).isZero();
    }

    @Test
    void seedBreaksTies() {
        ClusterFacts seeded = new ClusterFacts(new Parameters(Map.of("seed", "1")), flat(100), 1, Map.of());
        assertThat(moved(pair(flat(100), 1, Map.of()), policy().pair(seeded))).isGreaterThan(80);
    }

    @Test
    void pairsTenThousandNodesInRacks() {
        List<ClusterView.Node> nodes = IntStream.range(0, 10_000)
                .mapToObj(i -> node("n" + i, "hall/r" + i / 40 + "/n" + i))
                .toList();
        assertThat(pair(nodes, 1, Map.of())).hasSize(10_000).allSatisfy((name, partners) -> assertThat(
                        number(name) / 40)
                .isNotEqualTo(number(partners.get(0)) / 40));
    }

    /** The two nodes each fail for an hour, {@code apart} after one another. */
    private static List<ClusterView.Node> failing(List<String> names, Duration apart) {
        List<ClusterView.Node> nodes = new ArrayList<>(flat(100));
        for (String name : names) {
            Instant start = Instant.EPOCH.plus(apart.multipliedBy(names.indexOf(name)));
            Fault fault = new Fault(name, name, start, start.plusSeconds(3600), "power", Fault.Kind.NODE);
            nodes.set(number(name), new ClusterView.Node(name, name, BUDGET, BUDGET, RATE, List.of(fault)));
        }
        return nodes;
    }

    private static int number(String name) {
        return Integer.parseInt(name.substring(1));
    }
}
