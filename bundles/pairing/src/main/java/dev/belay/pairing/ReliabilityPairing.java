package dev.belay.pairing;

import dev.belay.pairing.Pairing.Cost;
import dev.belay.spi.ClusterView;
import dev.belay.spi.PairingPolicy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/**
 * The failure-aware matching of Jin, Sun, Xie and Chen: sort the nodes by reliability, and pair the first with the
 * last. That order gives the least sum of products of fault rates, which later swaps go on lowering.
 */
@Component(property = {"belay.name=reliability", "belay.parameters="})
public final class ReliabilityPairing implements PairingPolicy {
    @Override
    public Map<String, List<String>> pair(ClusterView cluster) {
        Pairing pairing = new Pairing(cluster);
        double[] rates = cluster.nodes().stream()
                .mapToDouble(ClusterView.Node::faultRate)
                .toArray();
        Cost risk = (a, b) -> rates[a] * rates[b];
        Matching matching = new Matching(pairing, holder -> true, risk);
        matching.match(
                Comparator.comparingDouble(node -> -rates[node]), true, new Swaps(pairing, holder -> true, risk, risk));
        return pairing.result();
    }
}
