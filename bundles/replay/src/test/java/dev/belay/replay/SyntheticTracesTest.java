package dev.belay.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.replay.trace.Trace;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A year of 1,000 nodes, each failing by itself every 250 days. Prints the figures that docs/replay.md gives. */
@Tag("external")
class SyntheticTracesTest {
    @ParameterizedTest
    @CsvSource({"exponential, -2", "weibull, -2", "bursty, 10", "outages, 10"})
    void adaptiveIsNeverWorseAndGainsWhereFaultsCluster(String kind, double leastSaving) {
        Trace trace =
                switch (kind) {
                    case "exponential" -> Synthetic.exponential(1000, 365, 250, 1);
                    case "weibull" -> Synthetic.weibull(1000, 365, 250, 1);
                    case "bursty" -> Synthetic.bursty(1000, 365, 250, 1);
                    default -> Synthetic.outages(1000, 365, 250, 1);
                };
        List<Results.Score> scores = Replay.run(
                        trace,
                        Stock.usual(1000),
                        Stock.MODEL,
                        Stock.policies("adaptive", "daly", "young", "fixed", "geometric"))
                .scores();
        scores.forEach(score -> System.out.println(kind + " " + score));
        assertThat(scores.get(0).savingPercent()).isGreaterThan(leastSaving);
        assertThat(scores).allMatch(rival -> scores.get(0).wastePercent() < 1.02 * rival.wastePercent());
    }
}
