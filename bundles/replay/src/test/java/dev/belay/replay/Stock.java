package dev.belay.replay;

import dev.belay.interval.AdaptiveInterval;
import dev.belay.interval.AgcmInterval;
import dev.belay.interval.ArithmeticInterval;
import dev.belay.interval.DalyInterval;
import dev.belay.interval.FixedInterval;
import dev.belay.interval.GeometricInterval;
import dev.belay.interval.YoungInterval;
import dev.belay.interval.hazard.RecencyModel;
import dev.belay.spi.FaultModel;
import dev.belay.spi.IntervalPolicy;
import dev.belay.spi.PolicySpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The production classes, outside Felix. */
final class Stock {
    static final Contestant<FaultModel> MODEL = new Contestant<>(PolicySpec.parse("recency"), new RecencyModel());
    static final String[] ALL = {"adaptive", "daly", "young", "fixed", "geometric", "arithmetic", "agcm"};
    private static final Map<String, IntervalPolicy> POLICIES = Map.of(
            "adaptive",
            new AdaptiveInterval(),
            "daly",
            new DalyInterval(),
            "young",
            new YoungInterval(),
            "fixed",
            new FixedInterval(),
            "geometric",
            new GeometricInterval(),
            "arithmetic",
            new ArithmeticInterval(),
            "agcm",
            new AgcmInterval());

    private Stock() {}

    static List<Contestant<IntervalPolicy>> policies(String... specs) {
        return Stream.of(specs)
                .map(PolicySpec::parse)
                .map(spec -> new Contestant<>(spec, POLICIES.get(spec.name())))
                .toList();
    }

    /** The command's defaults. */
    static Workload usual(int nodes) {
        return new Workload(
                nodes, 64, Duration.ofHours(48), Duration.ofSeconds(60), Duration.ofSeconds(120), 0.5, 10_000, 1);
    }
}
