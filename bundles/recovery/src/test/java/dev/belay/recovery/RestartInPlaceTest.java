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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartInPlaceTest extends RecoveryHandlerContract {
    private static final Candidate OWN = new Candidate("n1", "n1", 1, 0);

    @Override
    protected RecoveryHandler handler() {
        return new RestartInPlace();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2", "4, 8", "90, 300"})
    void waitDoublesUpToItsCap(int failures, long seconds) {
        assertThat(crash(failures, OWN)).contains(new Decision.RestartInPlace(Duration.ofSeconds(seconds)));
    }

    @Test
    void thirdCrashIsLeftToRelocationIfThereIsAnotherNode() {
        assertThat(crash(3, OWN, new Candidate("n2", "n2", 1, 0))).isEmpty();
    }

    private Optional<Decision> crash(int failures, Candidate... up) {
        return handler()
                .decide(
                        new IncidentFacts("job", "n1", Incident.Cause.JOB_FAILED, failures, 100, List.of(up)),
                        Parameters.NONE);
    }
}
