package dev.belay.spi;

import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** Decides what follows a job's failure. Register it as a service with the property {@code belay.name}. */
@ConsumerType
@FunctionalInterface
public interface RecoveryHandler {
    /** Empty leaves the incident to the next handler. */
    Optional<Decision> decide(Incident incident, Parameters parameters);
}
