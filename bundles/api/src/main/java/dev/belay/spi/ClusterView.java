package dev.belay.spi;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** The nodes that are up, as a {@link PairingPolicy} sees them. */
@ProviderType
public interface ClusterView {
    /**
     * One node.
     *
     * @param domain its failure domains from the widest to the narrowest, such as {@code power-a/rack-3/host-7}
     * @param budget the bytes of memory that it lends; 0 if it holds nothing for others
     * @param free roughly how much of the budget is unused
     * @param faultRate its expected faults per second, above zero
     * @param faults its own past faults, oldest first
     */
    record Node(String name, String domain, long budget, long free, double faultRate, List<Fault> faults) {
        public Node {
            faults = List.copyOf(faults);
        }

        /** Whether this node lends memory and is outside the other's narrowest domain. */
        public boolean canHold(Node other) {
            return budget > 0
                    && !name.equals(other.name)
                    && !domain.equals(other.domain)
                    && !below(other)
                    && !other.below(this);
        }

        /** How many domains, counted from the widest, hold both nodes. */
        public int sharedDomains(Node other) {
            int shared = 0;
            for (int i = 0; ; i++) {
                char mine = i < domain.length() ? domain.charAt(i) : '/';
                if (mine != (i < other.domain.length() ? other.domain.charAt(i) : '/')) {
                    return shared;
                }
                shared += mine == '/' ? 1 : 0;
                if (i >= domain.length() || i >= other.domain.length()) {
                    return shared;
                }
            }
        }

        private boolean below(Node other) {
            int end = other.domain.length();
            return domain.length() > end && domain.charAt(end) == '/' && domain.startsWith(other.domain);
        }
    }

    Parameters parameters();

    /** Each name once, in the order of a machine room: {@code n2} comes before {@code n10}. */
    List<Node> nodes();

    /** How many partners each node should have. */
    int copies();

    /** The pairing in force, which may name nodes that have left. It is empty when the policy is newly chosen. */
    Map<String, List<String>> previous();
}
