package dev.belay.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.contracts.RecoveryHandlerContract;
import dev.belay.spi.Incident;
import dev.belay.spi.IncidentFacts;
import dev.belay.spi.Parameters;
import dev.belay.spi.RecoveryHandler;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GiveUpTest extends RecoveryHandlerContract {
    @Override
    protected RecoveryHandler handler() {
        return new GiveUp();
    }

    @ParameterizedTest
    @CsvSource({
        "JOB_FAILED, 3, 0, false",
        "JOB_FAILED, 4, 0, true",
        "NODE_LOST, 7, 7, false",
        "NODE_LOST, 8, 8, true",
        "JOB_FAILED, 5, 4, false",
        "NODE_STOPPED, 99, 0, false"
    })
    void lostNodeCostsHalfOfOneOfThreeRetries(Incident.Cause cause, int failures, int losses, boolean ends) {
        Incident incident = new IncidentFacts("job", "n1", cause, failures, losses, 3, List.of());
        assertThat(handler().decide(incident, Parameters.NONE).isPresent()).isEqualTo(ends);
    }
}
