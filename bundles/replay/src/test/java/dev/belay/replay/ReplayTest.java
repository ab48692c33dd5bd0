package dev.belay.replay;

import static dev.belay.replay.Synthetic.DAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.belay.api.BelayException;
import dev.belay.replay.trace.Trace;
import dev.belay.spi.Fault;
import dev.belay.spi.FaultModel;
import dev.belay.spi.PolicySpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    private static final Contestant<FaultModel> FLAT = new Contestant<>(
            PolicySpec.parse("flat"), (fleet, now, parameters) -> new FaultModel.Rates(1e-7, 0, Map.of()));

    @ParameterizedTest
    @ValueSource(ints = {1200, 3600, 14_400})
    void matchesTheClosedFormForExponentialFailures(int interval) {
        Trace trace = Synthetic.exponential(64, 1000, 4, 1);
        Results results = Replay.run(
                trace,
                new Workload(
                        64, 16, Duration.ofHours(48), Duration.ofSeconds(300), Duration.ofSeconds(600), 0, 3000, 1),
                FLAT,
                Stock.policies("fixed:every=" + interval + "s"));

        // Daly's expected time for one stretch is M e^(R/M) (e^(T/M) - 1); the last stretch has no checkpoint.
        double mtbf = 4 * DAY / 16;
        double wall = mtbf
                * Math.exp(600 / mtbf)
                * ((2 * DAY / interval - 1) * Math.expm1((interval + 300) / mtbf) + Math.expm1(interval / mtbf));
        Results.Score score = results.scores().get(0);
        assertThat(score.wastePercent()).isCloseTo(100 * (1 - 2 * DAY / wall), withinPercentage(2));
        assertThat(score.checkpointPercent() + score.lostPercent() + score.restartPercent())
                .isCloseTo(score.wastePercent(), within(1e-9));
        // The bound pays one checkpoint and one restart for each fault.
        assertThat(results.bound().wastePercent()).isCloseTo(100 * -Math.expm1(-900 / mtbf), withinPercentage(3));
    }

    @Test
    void intervalsCoverTheTruthThoughAllJobsMeetTheSameFaults() {
        double mtbf = 2 * DAY;
        double wall = mtbf * Math.exp(120 / mtbf) * (11 * Math.expm1(7260 / mtbf) + Math.expm1(7200 / mtbf));
        double truth = 100 * (1 - DAY / wall);
        Workload wholeFleet =
                new Workload(4, 4, Duration.ofDays(1), Duration.ofSeconds(60), Duration.ofSeconds(120), 0, 1000, 1);
        long covered = LongStream.range(0, 60)
                .mapToObj(seed -> Replay.run(
                                Synthetic.exponential(4, 100, 8, seed),
                                wholeFleet,
                                FLAT,
                                Stock.policies("fixed:every=2h"))
                        .scores()
                        .get(0)
                        .wasteInterval()
                        .orElseThrow())
                .filter(range -> range.low() <= truth && truth <= range.high() && range.high() - range.low() < truth)
                .count();
        assertThat(covered).isGreaterThanOrEqualTo(52);
    }

    @Test
    void aTraceOnlyAFewJobsLongGivesNoInterval() {
        Results results =
                Replay.run(Synthetic.exponential(100, 20, 30, 1), Stock.usual(100), FLAT, Stock.policies("fixed"));
        assertThat(results.scores().get(0).wasteInterval()).isEmpty();
    }

    @Test
    void theModelSeesNeitherComingFaultsNorComingRepairs() {
        List<Fault> faults = IntStream.range(0, 50)
                .mapToObj(day -> new Fault(
                        "f" + day,
                        "n" + day % 7,
                        Synthetic.at(day * DAY),
                        Synthetic.at((day + 3) * DAY),
                        "",
                        Fault.Kind.NODE))
                .toList();
        Set<Integer> counts = new HashSet<>();
        FaultModel spy = (fleet, now, parameters) -> {
            List<Fault> seen =
                    fleet.stream().flatMap(node -> node.faults().stream()).toList();
            assertThat(seen)
                    .allMatch(fault -> !fault.start().isAfter(now)
                            && (fault.end() == null || !fault.end().isAfter(now)));
            assertThat(fleet).allMatch(node -> node.observed().compareTo(Duration.between(Synthetic.START, now)) <= 0);
            counts.add(seen.size());
            return FLAT.instance().rates(fleet, now, parameters);
        };
        Replay.run(
                Synthetic.trace(faults, 7, 50 * DAY),
                small(7),
                new Contestant<>(PolicySpec.parse("spy"), spy),
                Stock.policies("daly"));
        assertThat(counts).contains(1, 25, 50);
    }

    @Test
    void anIntervalIsCutShortWhenTheRatesRise() {
        Trace trace = Synthetic.trace(List.of(Synthetic.fault("n", 10 * DAY)), 1, 10 * DAY);
        FaultModel alarm = (fleet, now, parameters) ->
                new FaultModel.Rates(now.isBefore(Synthetic.at(DAY / 2)) ? 1e-12 : 1e-5, 0, Map.of());
        Workload one = new Workload(1, 1, Duration.ofDays(1), Duration.ofSeconds(60), Duration.ZERO, 0, 1, 1);
        assertThat(Replay.run(trace, one, new Contestant<>(PolicySpec.parse("alarm"), alarm), Stock.policies("young"))
                        .scores()
                        .get(0)
                        .checkpointsPerJob())
                .isBetween(12.0, 13.0);
    }

    @Test
    void aNodeThatIsDownOrHasLeftIsNotChosen() {
        List<Fault> faults = new ArrayList<>(
                List.of(new Fault("long", "down", Synthetic.START, Synthetic.at(60 * DAY), "", Fault.Kind.NODE)));
        IntStream.range(1, 50)
                .forEach(day ->
                        faults.addAll(List.of(Synthetic.fault("down", day * DAY), Synthetic.fault("gone", day * DAY))));
        Trace trace = new Trace(
                faults,
                Map.of(),
                Map.of("gone", Synthetic.at(DAY / 2)),
                3,
                Synthetic.START,
                Synthetic.at(50 * DAY),
                0,
                List.of());
        assertThat(Replay.run(trace, small(3), FLAT, Stock.policies("fixed"))
                        .scores()
                        .get(0)
                        .restartsPerJob())
                .isZero();
    }

    @Test
    void aPolicysFiguresDependOnTheSeedAndNotOnItsRivals() {
        Trace trace = Synthetic.exponential(10, 50, 5, 1);
        double alone = Replay.run(trace, small(10), FLAT, Stock.policies("fixed"))
                .scores()
                .get(0)
                .wastePercent();
        assertThat(Replay.run(trace, small(10), FLAT, Stock.policies("geometric", "fixed"))
                        .scores()
                        .get(1)
                        .wastePercent())
                .isEqualTo(alone);
    }

    @Test
    void adaptiveMatchesDalyOnIndependentFaultsAndBeatsItOnBurstyOnes() {
        Workload workload = new Workload(
                100, 16, Duration.ofHours(48), Duration.ofSeconds(60), Duration.ofSeconds(120), 0.5, 10_000, 1);
        Function<Trace, Results.Score> adaptive =
                trace -> Replay.run(trace, workload, Stock.MODEL, Stock.policies("adaptive", "daly"))
                        .scores()
                        .get(0);
        assertThat(adaptive.apply(Synthetic.exponential(100, 365, 80, 1)).savingPercent())
                .isBetween(-3.0, 3.0);
        assertThat(adaptive.apply(Synthetic.bursty(100, 365, 80, 1)).savingPercent())
                .isGreaterThan(5);
    }

    @Test
    void aPolicyThatFailsIsNamed() {
        Trace trace = Synthetic.exponential(10, 50, 5, 1);
        assertThatThrownBy(() -> Replay.run(
                        trace,
                        small(10),
                        FLAT,
                        List.of(new Contestant<>(PolicySpec.parse("mine"), job -> Duration.ZERO))))
                .isInstanceOf(BelayException.class)
                .hasMessageContainingAll("'mine'", "not above zero");
        assertThatThrownBy(() -> Replay.run(
                        trace,
                        small(10),
                        new Contestant<>(
                                PolicySpec.parse("nan"),
                                (fleet, now, none) -> new FaultModel.Rates(Double.NaN, 0, Map.of())),
                        Stock.policies("daly")))
                .hasMessageContainingAll("'nan'", "finite");
    }

    @Test
    void aPolicyThatHangsIsNamed() {
        Watchdog watchdog = new Watchdog(Duration.ofMillis(50));
        Contestant<Semaphore> stuck = new Contestant<>(PolicySpec.parse("stuck"), new Semaphore(0));
        assertThatThrownBy(() -> watchdog.run(() -> watchdog.call(stuck, never -> {
                    never.acquireUninterruptibly();
                    return 0;
                })))
                .hasMessageContaining("'stuck' gave no answer");
        stuck.instance().release();
    }

    private static Workload small(int nodes) {
        return new Workload(nodes, 1, Duration.ofDays(1), Duration.ofSeconds(60), Duration.ofSeconds(120), 0, 200, 1);
    }
}
