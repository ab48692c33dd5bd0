package dev.belay.recovery;

import dev.belay.spi.Decision;
import dev.belay.spi.Durations;
import dev.belay.spi.Incident;
import dev.belay.spi.Parameters;
import dev.belay.spi.PolicySpec;
import java.time.Duration;
import java.util.Optional;

/** The limit and the backoff that all stock handlers keep, whichever of them is asked first. */
final class Retries {
    static final String PARAMETERS = PolicySpec.PARAMETERS + "=backoff,cap";

    private Retries() {}

    /**
     * The end of a job that has used up {@code retries}. A lost node costs half a retry: it is seldom the job's
     * doing, but a job that kills its nodes must end. An orderly stop costs nothing.
     */
    static Optional<Decision> exhausted(Incident incident, int retries) {
        int spent = incident.failures() - incident.losses() + incident.losses() / 2;
        if (spent <= retries || incident.cause() == Incident.Cause.NODE_STOPPED) {
            return Optional.empty();
        }
        String what = incident.losses() > 0 ? "lost its node or failed " : "failed ";
        String often = incident.failures() == 1 ? "once" : incident.failures() + " times";
        return Optional.of(new Decision.GiveUp(
                "it " + what + often + " with no new checkpoint, and its limit on retries is " + retries));
    }

    /** Doubles with each failure. The first move off a lost node, and any move off a stopped one, does not wait. */
    static Duration backoff(Incident incident, Parameters parameters) {
        double first = Durations.toSeconds(parameters.duration("backoff", Duration.ofSeconds(1)));
        double cap = Durations.toSeconds(parameters.duration("cap", Duration.ofMinutes(5)));
        int waits =
                switch (incident.cause()) {
                    case JOB_FAILED -> incident.failures();
                    case NODE_LOST -> incident.losses() - 1;
                    case NODE_STOPPED -> 0;
                };
        return waits <= 0 ? Duration.ZERO : Durations.seconds(Math.min(cap, Math.scalb(first, waits - 1)));
    }
}
