package dev.belay.pairing;

import dev.belay.spi.ClusterView;
import dev.belay.spi.PairingPolicy;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Neighbours by name hold each other's checkpoints: the first and second node, the third and fourth, and so on. */
@Component(property = {"belay.name=mirror", "belay.parameters="})
public final class MirrorPairing implements PairingPolicy {
    @Override
    public Map<String, List<String>> pair(ClusterView cluster) {
        Pairing pairing = new Pairing(cluster);
        new Matching(pairing, holder -> true, (a, b) -> Math.abs(a - b))
                .match(Comparator.naturalOrder(), false, () -> false);
        return pairing.result();
    }
}
