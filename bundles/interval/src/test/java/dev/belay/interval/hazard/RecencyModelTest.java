package dev.belay.interval.hazard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.belay.contracts.FaultModelContract;
import dev.belay.spi.Fault;
import dev.belay.spi.FaultModel;
import dev.belay.spi.NodeHistory;
import dev.belay.spi.Parameters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecencyModelTest extends FaultModelContract {
    private static final double DAY = 86_400;

    @Override
    protected FaultModel model() {
        return new RecencyModel();
    }

    @Test
    void aRecentFaultCountsForMoreThanSeveralOldOnes() {
        FaultModel.Rates rates = rates(List.of(
                node("recent", YEAR, Fault.Kind.NODE, 0.5),
                node("old", YEAR, Fault.Kind.NODE, 350, 300, 250),
                node("sound", YEAR, Fault.Kind.NODE)));
        assertThat(rates.faultIndex("recent")).isGreaterThan(2 * rates.faultIndex("old"));
        assertThat(rates.faultIndex("old")).isGreaterThan(rates.faultIndex("sound"));
        assertThat(rates.faultIndex("sound")).isBetween(0.5, 1.0);
    }

    @Test
    void aNewNodeIsAverage() {
        List<NodeHistory> fleet = independent(200, 4, 0);
        fleet.add(node("new", Duration.ZERO, Fault.Kind.NODE));
        assertThat(rates(fleet).faultIndex("new")).isCloseTo(1, within(0.1));
        assertThat(rates(List.of(node("only", Duration.ZERO, Fault.Kind.NODE))).faultIndex("only"))
                .isCloseTo(1, within(1e-9));
    }

    @Test
    void findsTheRateOfALargeFleetWithIndependentFaults() {
        FaultModel.Rates rates = rates(independent(1000, 100, 0));
        assertThat(rates.fleet()).isCloseTo(100 / (365 * DAY), withinPercentage(1));
        assertThat(rates.nodes().values().stream()
                                .mapToDouble(rate -> rate)
                                .average()
                                .orElseThrow()
                        + rates.interruptions())
                .isCloseTo(rates.fleet(), withinPercentage(10));
    }

    @Test
    void learnsWhetherAFaultForetellsAnother() {
        List<NodeHistory> independent = independent(200, 4, 0);
        List<NodeHistory> relapsing = new ArrayList<>();
        Random random = new Random(2);
        for (int node = 0; node < 200; node++) {
            double day = 1 + 364 * random.nextDouble();
            relapsing.add(node("n" + node, YEAR, Fault.Kind.NODE, day, day - 0.2, day - 0.5, day - 0.7));
        }
        NodeHistory repaired = node("repaired", YEAR, Fault.Kind.NODE, 0.1);
        independent.add(repaired);
        relapsing.add(repaired);
        assertThat(rates(independent).faultIndex("repaired")).isLessThan(3);
        assertThat(rates(relapsing).faultIndex("repaired")).isGreaterThan(50);
    }

    @Test
    void aBadSpellRaisesTheHazardButBlamesNoBystander() {
        List<NodeHistory> fleet = new ArrayList<>(List.of(node("bystander", YEAR, Fault.Kind.NODE)));
        for (int node = 0; node < 200; node++) {
            fleet.add(node("n" + node, YEAR, Fault.Kind.NODE, 30 * (node / 20) + 0.01 * (node % 20)));
        }
        FaultModel.Rates during = rates(fleet);
        FaultModel.Rates after = model().rates(
                        fleet.stream()
                                .map(node -> new NodeHistory(node.node(), YEAR.plusDays(5), node.faults()))
                                .toList(),
                        NOW.plus(Duration.ofDays(5)),
                        Parameters.NONE);
        assertThat(during.faultIndex("bystander")).isLessThanOrEqualTo(1);
        assertThat(during.interruptions()).isGreaterThan(20 * during.fleet());
        assertThat(after.of("bystander") + after.interruptions()).isLessThan(after.fleet() / 2);
    }

    @Test
    void theYearsSinceAnImportedHistoryAreNotTakenForCalm() {
        FaultModel.Rates rates = rates(independent(200, 4, 7000));
        assertThat(rates.nodes().keySet())
                .allSatisfy(node -> assertThat(rates.faultIndex(node)).isCloseTo(1, within(0.1)));
    }

    @Test
    void interruptionsHaveARateOfTheirOwn() {
        double[] daily = new Random(1)
                .doubles(365)
                .sorted()
                .map(share -> 365 * (1 - share))
                .toArray();
        FaultModel.Rates rates = rates(List.of(node("spot", YEAR, Fault.Kind.INTERRUPTION, daily)));
        assertThat(rates.interruptions() * DAY).isBetween(0.7, 1.4);
        assertThat(rates.fleet())
                .isEqualTo(rates(List.of(node("spot", YEAR, Fault.Kind.NODE))).fleet());
    }

    @Test
    void thePriorGivesWayToAFleetThatFailsEveryMinute() {
        double[] minutes = IntStream.range(0, 300)
                .mapToDouble(minute -> (300 - minute) / 1440.0)
                .toArray();
        assertThat(1
                        / rates(List.of(node("n", Duration.ofHours(5), Fault.Kind.NODE, minutes)))
                                .fleet())
                .isCloseTo(60, within(1.0));
    }

    @Test
    void aPowerCutStopsAWideJobOnce() {
        FaultModel.Rates rates = rates(IntStream.range(0, 100)
                .mapToObj(node -> node("n" + node, YEAR, Fault.Kind.NODE, 300, 200, 100, 1 + node / 2.0))
                .toList());
        assertThat(rates.overlap(1)).isCloseTo(1, within(1e-9));
        // Ten nodes have 40 faults: ten by themselves, and three that all share.
        assertThat(rates.overlap(10)).isCloseTo(13 / 40.0, within(0.01));
    }

    private static List<NodeHistory> independent(int nodes, int faultsEach, double endedDaysAgo) {
        Random random = new Random(1);
        return IntStream.range(0, nodes)
                .mapToObj(node -> node(
                        "n" + node,
                        YEAR,
                        Fault.Kind.NODE,
                        DoubleStream.generate(random::nextDouble)
                                .limit(faultsEach)
                                .sorted()
                                .map(share -> endedDaysAgo + 365 * (1 - share))
                                .toArray()))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
