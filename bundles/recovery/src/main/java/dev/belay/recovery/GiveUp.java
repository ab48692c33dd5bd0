package dev.belay.recovery;

import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.Parameters;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.RecoveryHandler;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Ends a job that has used up its retries. The parameter {@code retries} lowers every job's limit. */
@Component(property = {PolicySpec.NAME + "=give-up", PolicySpec.PARAMETERS + "=retries"})
public final class GiveUp implements RecoveryHandler {
    @Override
    public Optional<Decision> decide(Incident incident, Parameters parameters) {
        double limit = parameters.number("retries", Integer.MAX_VALUE);
        if (limit < 0 || limit != Math.rint(limit)) {
            throw new IllegalArgumentException("retries must be a whole number, zero or more");
        }
        return Retries.exhausted(incident, (int) Math.min(limit, incident.retries()));
    }
}
