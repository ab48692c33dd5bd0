package dev.belay.pairing;

import dev.belay.pairing.Pairing.Cost;
import dev.belay.spi.ClusterView;
import dev.belay.spi.Fault;
import dev.belay.spi.PairingPolicy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.osgi.service.component.annotations.Component;

/**
 * The default. It pairs unreliable nodes with reliable ones, counts a pair as riskier if its nodes are neighbours or
 * have failed together, and gives no new node to a holder that is nearly full. {@code seed} breaks ties.
 */
@Component(property = {"belay.name=diverse", "belay.parameters=seed"})
public final class DiversePairing implements PairingPolicy {
    /** Nodes this close in name order are likely to share a chassis or a rack that no setting names. */
    private static final int NEIGHBOURHOOD = 32;

    /** The added risk of adjacent nodes, which falls with distance. */
    private static final double NEIGHBOUR_RISK = 8;

    /** The added risk for each time that both were down at once. */
    private static final double TOGETHER_RISK = 10;

    /** Faults this close in time count as together, since clocks and operators are not exact. */
    private static final long SLACK_SECONDS = 15 * 60;

    /** A holder is nearly full below this part of the median holder's free memory. */
    private static final int NEARLY_FULL = 4;

    @Override
    public Map<String, List<String>> pair(ClusterView cluster) {
        long seed = (long) cluster.parameters().number("seed", 0);
        List<ClusterView.Node> nodes = cluster.nodes();
        double[] rates = nodes.stream().mapToDouble(ClusterView.Node::faultRate).toArray();
        Cost independent = (a, b) -> rates[a] * rates[b];
        Cost risk = (a, b) -> independent.of(a, b)
                * (1
                        + nearness(Math.abs(a - b))
                        + TOGETHER_RISK
                                * together(nodes.get(a).faults(), nodes.get(b).faults()));
        Pairing pairing = new Pairing(cluster);
        IntPredicate hasRoom = hasRoom(nodes);
        Matching matching = new Matching(pairing, hasRoom, risk);
        matching.match(
                Comparator.<Integer>comparingDouble(node -> -rates[node])
                        .thenComparingLong(node -> lot(seed, nodes.get(node).name())),
                true,
                new Swaps(pairing, hasRoom, risk, independent));
        return pairing.result();
    }

    /** Free memory never parts a pair: a holder that one node has filled would send it back and forth. */
    private static IntPredicate hasRoom(List<ClusterView.Node> nodes) {
        long[] free = nodes.stream()
                .filter(node -> node.budget() > 0)
                .mapToLong(ClusterView.Node::free)
                .sorted()
                .toArray();
        long enough = free.length == 0 ? 0 : free[free.length / 2] / NEARLY_FULL;
        return holder -> nodes.get(holder).free() >= enough;
    }

    private static double nearness(int distance) {
        return distance < NEIGHBOURHOOD ? NEIGHBOUR_RISK / Math.max(1, distance) : 0;
    }

    private static int together(List<Fault> first, List<Fault> second) {
        int times = 0;
        int i = 0;
        int j = 0;
        while (i < first.size() && j < second.size()) {
            if (over(first.get(i)) < second.get(j).start().getEpochSecond()) {
                i++;
            } else if (over(second.get(j)) < first.get(i).start().getEpochSecond()) {
                j++;
            } else {
                times++;
                i++;
                j++;
            }
        }
        return times;
    }

    private static long over(Fault fault) {
        return Objects.requireNonNullElse(fault.end(), fault.start()).getEpochSecond() + SLACK_SECONDS;
    }

    private static long lot(long seed, String name) {
        return new SplittableRandom((seed << Integer.SIZE) + name.hashCode()).nextLong();
    }
}
