package dev.belay.interval;

import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;

/** Daly's higher-order optimum at the fleet's rate, which also holds when a checkpoint is long beside the MTBF. */
@Component(property = {"belay.name=daly", "belay.parameters="})
public final class DalyInterval implements IntervalPolicy {
    @Override
    public Duration next(IntervalContext job) {
        return Optimum.interval(Optimum.daly(job.checkpointSeconds(), job.fleetMtbfSeconds() / job.nodes()));
    }
}
