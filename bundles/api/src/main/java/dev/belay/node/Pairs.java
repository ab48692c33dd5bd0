package dev.belay.node;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Who holds whose checkpoints, and how safe that is. Only a node of a cluster serves it. */
@ProviderType
public interface Pairs {
    Report report();

    /**
     * The pairing in force.
     *
     * @param losses null while no node has a partner
     */
    record Report(
            String policy, List<Entry> nodes, @Nullable Losses losses) {}

    /** One node. {@code why} gives the facts about its partners, or says why it has none. */
    record Entry(String name, String domain, double faultIndex, long budget, List<String> partners, String why) {}

    /**
     * How often a node and all its partners are down at once, if nodes fail independently.
     *
     * @param meanSeconds the mean time between such unrecoverable failures
     * @param repairSeconds the mean time for which a node is taken to be down
     */
    record Losses(double meanSeconds, double repairSeconds, Check check) {}

    /** The same formula beside a simulation, with repairs slowed until enough losses occur to be counted. */
    record Check(double repairSeconds, double formulaSeconds, double simulatedSeconds, int losses) {}
}
