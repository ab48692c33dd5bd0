package dev.belay.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.spi.ClusterFacts;
import dev.belay.spi.ClusterView.Node;
import dev.belay.spi.PairingPolicy;
import dev.belay.spi.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link PairingPolicy} must do. */
public abstract class PairingPolicyContract {
    protected static final long BUDGET = 1L << 30;
    protected static final double RATE = 1e-7;

    protected PairingPolicyContract() {}

    protected abstract PairingPolicy policy();

    @Test
    void anyNumberOfNodesGetTheirCopiesAndShareTheLoad() {
        for (int copies = 1; copies <= 3; copies++) {
            for (int size = 0; size <= 12; size++) {
                Map<String, List<String>> pairing = pair(flat(size), copies, Map.of());
                for (Node node : flat(size)) {
                    assertThat(pairing.getOrDefault(node.name(), List.of())).hasSize(Math.min(copies, size - 1));
                    assertThat(load(pairing, node.name())).isLessThanOrEqualTo(copies + 1L);
                }
            }
        }
    }

    @Test
    void nodesOfOneDomainGetNoPartner() {
        assertThat(pair(List.of(node("a", "rack/host"), node("b", "rack/host"), node("c", "rack")), 1, Map.of()))
                .isEmpty();
    }

    @Test
    void nodeThatLendsNothingStillGetsAPartner() {
        List<Node> nodes = List.of(node("a", "a"), new Node("b", "b", 0, 0, RATE, List.of()));
        assertThat(pair(nodes, 1, Map.of())).isEqualTo(Map.of("b", List.of("a")));
    }

    @Test
    void partnersShareNoDomainWhileAnotherChoiceExists() {
        Random random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            int copies = 1 + random.nextInt(3);
            List<Node> nodes = new ArrayList<>();
            Map<String, List<String>> pairing = Map.of();
            for (int change = 0; change < 20; change++) {
                if (random.nextInt(4) == 0 && !nodes.isEmpty()) {
                    nodes.remove(random.nextInt(nodes.size()));
                } else {
                    long budget = random.nextInt(6) == 0 ? 0 : BUDGET;
                    String domain = "p" + random.nextInt(8) / 7 + "/r" + random.nextInt(3) + "/h" + random.nextInt(4);
                    nodes.add(new Node(
                            "n" + change,
                            domain,
                            budget,
                            budget >> random.nextInt(4),
                            RATE * (1 + random.nextInt(9)),
                            List.of()));
                }
                pairing = pair(nodes, copies, pairing);
                assertFarthest(nodes, copies, pairing);
            }
        }
    }

    @Test
    void nothingMovesWhileNothingChanges() {
        for (int copies = 1; copies <= 3; copies++) {
            for (int size = 2; size <= 40; size++) {
                Map<String, List<String>> pairing = pair(flat(size), copies, Map.of());
                assertThat(pair(flat(size), copies, Map.of())).isEqualTo(pairing);
                assertThat(pair(flat(size), copies, pairing))
                        .as("%d nodes, %d copies", size, copies)
                        .isEqualTo(pairing);
            }
        }
    }

    @Test
    void joinLossOrChangedRateMovesFewPartners() {
        Random random = new Random(2);
        List<Node> nodes = new ArrayList<>(flat(200));
        Map<String, List<String>> pairing = pair(nodes, 1, Map.of());
        long moves = 0;
        for (int change = 0; change < 300; change++) {
            int place = random.nextInt(nodes.size());
            String name =
                    change % 3 == 0 ? "n" + (200 + change) : nodes.remove(place).name();
            if (change % 3 != 1) {
                nodes.add(new Node(name, name, BUDGET, BUDGET, RATE * (1 + random.nextDouble()), List.of()));
            }
            Map<String, List<String>> before = pairing;
            pairing = pair(nodes, 1, before);
            long moved = moved(before, pairing);
            assertThat(moved).isLessThanOrEqualTo(8);
            moves += moved;
        }
        assertThat(moves).isLessThanOrEqualTo(2 * 300);
    }

    /** The policy's answer, which must keep the rules that a node checks. */
    protected final Map<String, List<String>> pair(List<Node> nodes, int copies, Map<String, List<String>> previous) {
        ClusterFacts cluster = new ClusterFacts(Parameters.NONE, nodes, copies, previous);
        return cluster.checked(policy().pair(cluster));
    }

    /** How many nodes that had partners have others now. */
    protected static long moved(Map<String, List<String>> before, Map<String, List<String>> after) {
        return after.keySet().stream()
                .filter(name -> before.containsKey(name) && !before.get(name).equals(after.get(name)))
                .count();
    }

    protected static long load(Map<String, List<String>> pairing, String holder) {
        return pairing.values().stream()
                .filter(partners -> partners.contains(holder))
                .count();
    }

    /** Equal nodes {@code n0}, {@code n1} and so on, each in a domain of its own. */
    protected static List<Node> flat(int size) {
        return IntStream.range(0, size).mapToObj(i -> node("n" + i, "n" + i)).toList();
    }

    protected static Node node(String name, String domain) {
        return new Node(name, domain, BUDGET, BUDGET, RATE, List.of());
    }

    private static void assertFarthest(List<Node> nodes, int copies, Map<String, List<String>> pairing) {
        for (Node node : nodes) {
            List<String> partners = pairing.getOrDefault(node.name(), List.of());
            assertThat(nodes.stream()
                            .filter(other -> partners.contains(other.name()))
                            .map(node::sharedDomains)
                            .sorted()
                            .toList())
                    .isEqualTo(nodes.stream()
                            .filter(other -> other.canHold(node))
                            .map(node::sharedDomains)
                            .sorted()
                            .limit(copies)
                            .toList());
        }
    }
}
