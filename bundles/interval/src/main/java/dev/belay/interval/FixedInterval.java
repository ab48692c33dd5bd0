package dev.belay.interval;

import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;

/** A checkpoint after every stretch of the same length. */
@Component(property = {"belay.name=fixed", "belay.parameters=every"})
public final class FixedInterval implements IntervalPolicy {
    @Override
    public Duration next(IntervalContext job) {
        return job.parameters().duration("every", Duration.ofHours(1));
    }
}
