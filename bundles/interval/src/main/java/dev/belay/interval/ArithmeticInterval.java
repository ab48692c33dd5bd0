package dev.belay.interval;

import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;

/** Checkpoint n falls at {@code start + (n - 1) * step} of compute time (Faki and Jimoh, 2017). */
@Component(property = {"belay.name=arithmetic", "belay.parameters=start,step"})
public final class ArithmeticInterval implements IntervalPolicy {
    static final Duration START = Duration.ofMinutes(1);

    @Override
    public Duration next(IntervalContext job) {
        Duration start = job.parameters().duration("start", START);
        Duration step = job.parameters().duration("step", Duration.ofMinutes(2));
        return job.checkpoints() == 0 ? start : step;
    }
}
