package dev.belay.hazelcast.partners;

import dev.belay.runtime.Policies;
import dev.belay.spi.ClusterFacts;
import dev.belay.spi.ClusterView;
import dev.belay.spi.PairingPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pairing, as the ledger keeps it.
 *
 * @param choice the cluster's choice of policy when it was made
 * @param policy the policy that answered, which is the default if the chosen one was set aside
 * @param basis the {@link Roster#basis} that it fits
 */
public record Plan(String choice, String policy, String basis, Map<String, List<String>> partners) {
    static final int FORMAT = 1;
    static final Plan NONE = new Plan("", "", "", Map.of());

    /**
     * What the policy makes of this plan for these nodes; empty if no policy answers. A newly chosen policy starts
     * afresh, or it would keep its forerunner's pairs.
     */
    Optional<Plan> revised(Policies policies, Roster roster, Reliability reliability) {
        String active = policies.active(PairingPolicy.class);
        List<ClusterView.Node> nodes = roster.nodes(reliability);
        Map<String, List<String>> previous = active.equals(choice) ? partners : Map.of();
        return policies.ask(PairingPolicy.class, Optional.empty(), (pairing, parameters) -> {
                    ClusterFacts cluster = new ClusterFacts(parameters, nodes, roster.copies(), previous);
                    return cluster.checked(pairing.pair(cluster));
                })
                .map(answer -> new Plan(active, answer.policy(), roster.basis(active), answer.value()));
    }

    List<String> of(String node) {
        return partners.getOrDefault(node, List.of());
    }
}
