package dev.belay.spi;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/** Turns history into failure rates. Register it as a service with the property {@code belay.name}. */
@ConsumerType
@FunctionalInterface
public interface FaultModel {
    /** Rates as of {@code now}. No history reaches past {@code now}; the fleet may be empty. */
    Rates rates(List<NodeHistory> fleet, Instant now, Parameters parameters);

    /**
     * Expected events per second, all finite.
     *
     * @param fleet the faults of one average node, above zero; a node missing from {@code nodes} has this rate
     * @param interruptions the interruptions of one node, zero or more
     * @param nodes each node's present rate of faults, above zero
     */
    record Rates(double fleet, double interruptions, Map<String, Double> nodes) {
        public Rates {
            nodes = Map.copyOf(nodes);
        }

        public double of(String node) {
            return nodes.getOrDefault(node, fleet);
        }

        /** The node's rate over the fleet's. */
        public double faultIndex(String node) {
            return of(node) / fleet;
        }
    }
}
