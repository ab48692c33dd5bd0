package dev.belay.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.belay.replay.trace.Trace;
import dev.belay.replay.trace.TraceOptions;
import dev.belay.replay.trace.TraceReader;
import dev.belay.spi.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("external")
class PublicTracesTest {
    private static final String LANL = "lanl/LA-UR-05-7318-failure-data-1996-2005.csv.xz";
    private static final String HBD = "infinitehbd/fault_trace.json";
    private static final String BAMBOO = "bamboo/p3-trace.csv";

    /** Jin et al. count 267 and 258 for systems 11 and 12, in a copy with one record fewer for each. */
    @ParameterizedTest
    @CsvSource({"9, 280", "10, 237", "14, 125", "12, 259", "20, 2478", "11, 268", "18, 3997", "19, 3284"})
    void findsThePublishedCountOfEachLanlSystem(int system, int faults) {
        assertThat(read(LANL, "System=" + system).faults()).hasSize(faults).allMatch(fault -> fault.node()
                .startsWith(system + "-"));
    }

    @Test
    void readsEachTraceAsItIs() {
        Trace lanl = read(LANL);
        assertThat(List.of(lanl.faults().size(), lanl.skipped())).containsExactly(23_739 - 126, 126);
        Trace hbd = read(HBD);
        assertThat(hbd.faults()).hasSize(584).allMatch(fault -> fault.end() != null && fault.kind() == Fault.Kind.NODE);
        assertThat(hbd.failedNodes()).isEqualTo(231);
        assertThat(Duration.between(hbd.start(), hbd.end()).toDays()).isEqualTo(348);
        assertThat(read(BAMBOO).faults()).hasSize(167).allMatch(fault -> fault.kind() == Fault.Kind.INTERRUPTION);
    }

    /** The expected figures come from a separate, rougher replay. */
    @ParameterizedTest
    @CsvSource({
        "'', 400, 2.12, 5.76, 1.75",
        "System=18, 1024, 1.97, 4.16, 1.50",
        "System=19, 1024, 2.03, 4.47, 1.51",
        "System=20 nodenum=0..255, 256, 2.21, 6.18, 2.01"
    })
    void agreesWithAnotherReplayAndAdaptiveIsNoWorseThanAnyRival(
            String where, int nodes, double hourly, double geometric, double young) {
        Results results = Replay.run(
                where.isEmpty() ? read(HBD) : read(LANL, where.split(" ")),
                Stock.usual(nodes),
                Stock.MODEL,
                Stock.policies(Stock.ALL));
        Map<String, Double> waste =
                results.scores().stream().collect(Collectors.toMap(Results.Score::policy, Results.Score::wastePercent));
        assertThat(waste.get("fixed")).isCloseTo(hourly, withinPercentage(5));
        assertThat(waste.get("young")).isCloseTo(young, withinPercentage(12));
        assertThat(waste.get("geometric")).isCloseTo(geometric, withinPercentage(20));
        assertThat(results.scores().get(0).wastePercent()).isLessThan(1.01 * Collections.min(waste.values()));
    }

    @Test
    void adaptiveWastesLeastOnSpotInstances() {
        Trace trace = read(BAMBOO);
        Workload workload = new Workload(
                trace.fleetSize(),
                8,
                Duration.ofHours(1),
                Duration.ofSeconds(60),
                Duration.ofSeconds(120),
                0.5,
                1000,
                1);
        List<Results.Score> scores = Replay.run(trace, workload, Stock.MODEL, Stock.policies(Stock.ALL))
                .scores();
        assertThat(Collections.min(scores, Comparator.comparing(Results.Score::wastePercent))
                        .policy())
                .isEqualTo("adaptive");
    }

    private static Trace read(String name, String... where) {
        String data = Objects.requireNonNull(
                System.getenv("BELAY_TEST_DATA"), "set BELAY_TEST_DATA to the folder that holds failures/");
        return TraceReader.read(Path.of(data, "failures", name), TraceOptions.selecting(where));
    }
}
