package dev.belay.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.Incident.Candidate;
import dev.belay.spi.IncidentFacts;
import dev.belay.spi.Parameters;
import dev.belay.spi.RecoveryHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What every {@link RecoveryHandler} does. Extend it in the handler's test. */
public abstract class RecoveryHandlerContract {
    protected abstract RecoveryHandler handler();

    protected Parameters parameters() {
        return Parameters.NONE;
    }

    @Test
    void startsAJobOnlyOnACandidateAndWithinAWeek() {
        for (Incident incident : incidents()) {
            Decision decision = handler().decide(incident, parameters()).orElse(null);
            if (decision instanceof Decision.RestartInPlace restart) {
                assertStart(incident, incident.node(), restart.after());
            } else if (decision instanceof Decision.Relocate move) {
                assertStart(incident, move.node(), move.after());
            } else if (decision instanceof Decision.GiveUp end) {
                assertThat(end.reason()).as("the reason for %s", incident).isNotBlank();
            }
        }
    }

    @Test
    void keepsNoState() {
        RecoveryHandler used = handler();
        incidents().forEach(incident -> used.decide(incident, parameters()));
        for (Incident incident : incidents()) {
            assertThat(used.decide(incident, parameters())).isEqualTo(handler().decide(incident, parameters()));
        }
    }

    @Test
    void doesNotRetryForEver() {
        for (Incident incident : incidents()) {
            if (incident.failures() == Integer.MAX_VALUE && incident.cause() != Incident.Cause.NODE_STOPPED) {
                assertThat(handler().decide(incident, parameters()).stream())
                        .as("the decision on %s", incident)
                        .allMatch(Decision.GiveUp.class::isInstance);
            }
        }
    }

    private static void assertStart(Incident incident, String node, Duration after) {
        assertThat(incident.candidates().stream().map(Candidate::node)).contains(node);
        assertThat(after).isBetween(Duration.ZERO, Duration.ofDays(7));
    }

    private static List<Incident> incidents() {
        Candidate own = new Candidate("n1", "rack-1/n1", 1, 0);
        Candidate other = new Candidate("n2", "rack-2/n2", 1e6, 500);
        List<List<Candidate>> clusters = List.of(List.of(), List.of(own), List.of(other), List.of(own, other));
        List<Incident> incidents = new ArrayList<>();
        for (Incident.Cause cause : Incident.Cause.values()) {
            for (int failures : List.of(1, 2, 3, 90, Integer.MAX_VALUE)) {
                for (int retries : List.of(0, 3, 100)) {
                    clusters.forEach(up -> incidents.add(new IncidentFacts("job", "n1", cause, failures, retries, up)));
                }
            }
        }
        return incidents;
    }
}
