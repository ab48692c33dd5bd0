package dev.belay.recovery;

import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.Incident.Candidate;
import dev.belay.spi.Parameters;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.RecoveryHandler;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Moves a job to the node where it should run best. Nodes are ranked and none is excluded, its own coming last. */
@Component(property = {PolicySpec.NAME + "=relocate", Retries.PARAMETERS})
public final class Relocate implements RecoveryHandler {
    @Override
    public Optional<Decision> decide(Incident incident, Parameters parameters) {
        Duration after = Retries.backoff(incident, parameters);
        return Retries.exhausted(incident, incident.retries()).or(() -> incident.candidates().stream()
                .min(Comparator.comparing((Candidate other) -> other.node().equals(incident.node()))
                        .thenComparingDouble(Relocate::cost)
                        .thenComparing(Candidate::node))
                .map(best -> new Decision.Relocate(best.node(), after)));
    }

    /** A job shares its node with the load, and the time that it loses grows with the root of the fault rate. */
    private static double cost(Candidate node) {
        return (1.0 + node.load()) * Math.sqrt(node.faultIndex());
    }
}
