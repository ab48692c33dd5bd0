package dev.belay.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.contracts.RecoveryHandlerContract;
import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.Incident.Candidate;
import dev.belay.spi.IncidentFacts;
import dev.belay.spi.Parameters;
import dev.belay.spi.RecoveryHandler;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RelocateTest extends RecoveryHandlerContract {
    @Override
    protected RecoveryHandler handler() {
        return new Relocate();
    }

    @Test
    void firstLossMovesAtOnceToAReliableIdleNode() {
        assertThat(loss(
                        new Candidate("flaky", "a", 9, 0),
                        new Candidate("busy", "b", 1, 4),
                        new Candidate("good", "c", 1, 0)))
                .contains(new Decision.Relocate("good", Duration.ZERO));
    }

    @Test
    void worstNodeServesWhenItIsTheOnlyOne() {
        assertThat(loss(new Candidate("n1", "a", 1e9, 99))).contains(new Decision.Relocate("n1", Duration.ZERO));
        assertThat(loss()).isEmpty();
    }

    private Optional<Decision> loss(Candidate... up) {
        return handler()
                .decide(new IncidentFacts("job", "n1", Incident.Cause.NODE_LOST, 1, 3, List.of(up)), Parameters.NONE);
    }
}
