package dev.belay.recovery;

import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.Parameters;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.RecoveryHandler;
import java.time.Duration;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/**
 * Restarts a crashed job where it ran. A job that keeps crashing there is left to the next handler if it has anywhere
 * else to go, since the node may be the cause.
 */
@Component(property = {PolicySpec.NAME + "=restart-in-place", Retries.PARAMETERS})
public final class RestartInPlace implements RecoveryHandler {
    private static final int TRIES_IN_PLACE = 2;

    @Override
    public Optional<Decision> decide(Incident incident, Parameters parameters) {
        Duration after = Retries.backoff(incident, parameters);
        boolean nodeIsUp =
                incident.candidates().stream().anyMatch(other -> other.node().equals(incident.node()));
        boolean stay = incident.cause() == Incident.Cause.JOB_FAILED
                && nodeIsUp
                && (incident.failures() <= TRIES_IN_PLACE
                        || incident.candidates().size() == 1);
        return Retries.exhausted(incident, incident.retries())
                .or(() -> stay ? Optional.of(new Decision.RestartInPlace(after)) : Optional.empty());
    }
}
