package dev.belay.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.spi.Fault;
import dev.belay.spi.FaultModel;
import dev.belay.spi.NodeHistory;
import dev.belay.spi.Parameters;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link FaultModel} must do. Extend it in a test, and return your model. */
public abstract class FaultModelContract {
    protected static final Instant NOW = Instant.parse("2025-06-02T12:00:00Z");
    protected static final Duration YEAR = Duration.ofDays(365);

    protected FaultModelContract() {}

    /** A new instance at each call. */
    protected abstract FaultModel model();

    /** The parameters to test with. */
    protected Parameters parameters() {
        return Parameters.NONE;
    }

    protected final FaultModel.Rates rates(List<NodeHistory> fleet) {
        return model().rates(fleet, NOW, parameters());
    }

    /** A node with a fault, repaired at once, on each of these days before {@link #NOW}, oldest first. */
    protected static NodeHistory node(String name, Duration observed, Fault.Kind kind, double... daysAgo) {
        return new NodeHistory(
                name,
                observed,
                IntStream.range(0, daysAgo.length)
                        .mapToObj(i -> {
                            Instant start = NOW.minusMillis(Math.round(daysAgo[i] * 86_400_000));
                            return new Fault(name + "-" + i, name, start, start, "test", kind);
                        })
                        .toList());
    }

    @Test
    public void givesUsableRatesForAnyHistory() {
        for (List<NodeHistory> fleet : fleets()) {
            FaultModel.Rates rates = rates(fleet);
            assertThat(rates.fleet()).as("the rate of %s", fleet).isFinite().isPositive();
            assertThat(rates.interruptions())
                    .as("the interruptions of %s", fleet)
                    .isFinite()
                    .isNotNegative();
            rates.nodes().forEach((node, rate) -> assertThat(rate)
                    .as("the rate of %s in %s", node, fleet)
                    .isFinite()
                    .isPositive());
        }
    }

    @Test
    public void keepsNoStateBetweenCalls() {
        FaultModel used = model();
        fleets().forEach(fleet -> used.rates(fleet, NOW.plus(YEAR), parameters()));
        fleets().forEach(fleet ->
                assertThat(used.rates(fleet, NOW, parameters())).isEqualTo(rates(fleet)));
    }

    @Test
    public void neverRatesAFaultyNodeBelowASoundOne() {
        FaultModel.Rates rates = rates(List.of(
                node("faulty", YEAR, Fault.Kind.NODE, 300, 90, 20, 3, 0.1), node("sound", YEAR, Fault.Kind.NODE)));
        assertThat(rates.of("faulty")).isGreaterThanOrEqualTo(rates.of("sound"));
    }

    @Test
    public void blamesNoNodeForAnInterruption() {
        FaultModel.Rates rates = rates(List.of(
                node("preempted", YEAR, Fault.Kind.INTERRUPTION, 9, 3, 0.1),
                node("spared", YEAR, Fault.Kind.INTERRUPTION)));
        assertThat(rates.of("preempted")).isEqualTo(rates.of("spared"));
    }

    private static List<List<NodeHistory>> fleets() {
        Fault open = new Fault("open", "a", NOW.minusSeconds(5), null, "", Fault.Kind.NODE);
        return List.of(
                List.of(),
                List.of(node("a", Duration.ZERO, Fault.Kind.NODE)),
                List.of(
                        node("a", Duration.ZERO, Fault.Kind.NODE, 0, 0, 0),
                        node("b", Duration.ZERO, Fault.Kind.INTERRUPTION, 0)),
                List.of(new NodeHistory("a", Duration.ofSeconds(1), List.of(open))),
                List.of(
                        node("a", YEAR, Fault.Kind.NODE, 20_000, 19_900),
                        node("b", YEAR.multipliedBy(50), Fault.Kind.NODE)),
                List.of(node(
                        "a",
                        YEAR,
                        Fault.Kind.NODE,
                        IntStream.range(0, 1000)
                                .mapToDouble(i -> (999 - i) / 100.0)
                                .toArray())));
    }
}
