package dev.belay.pairing;

import dev.belay.pairing.Pairing.Cost;
import dev.belay.spi.ClusterView;
import dev.belay.spi.PairingPolicy;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Each node's checkpoints go to the next node by name, and the last one's to the first. */
@Component(property = {"belay.name=ring", "belay.parameters="})
public final class RingPairing implements PairingPolicy {
    @Override
    public Map<String, List<String>> pair(ClusterView cluster) {
        Pairing pairing = new Pairing(cluster);
        Cost ahead = (node, holder) -> Math.floorMod(holder - node, pairing.size());
        for (int copy = 0; copy < pairing.copies(); copy++) {
            pairing.addOneEach(holder -> true, ahead);
        }
        pairing.balance(holder -> true, ahead, false);
        return pairing.result();
    }
}
