package dev.belay.interval;

import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;

/** Young's first-order optimum at the fleet's rate: the interval at which checkpoint cost equals expected rework. */
@Component(property = {"belay.name=young", "belay.parameters="})
public final class YoungInterval implements IntervalPolicy {
    @Override
    public Duration next(IntervalContext job) {
        return Optimum.interval(Optimum.young(job.checkpointSeconds(), job.fleetMtbfSeconds() / job.nodes()));
    }
}
