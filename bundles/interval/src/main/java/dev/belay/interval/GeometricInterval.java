package dev.belay.interval;

import dev.belay.spi.Durations;
import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;

/**
 * Checkpoint n falls at {@code start * ratio^(n - 1)} of compute time (Faki and Jimoh, 2017). Without a {@code cap} on
 * the interval, a long job comes to risk a fixed share of all its work.
 */
@Component(property = {"belay.name=geometric", "belay.parameters=start,ratio,cap"})
public final class GeometricInterval implements IntervalPolicy {
    private static final Duration UNCAPPED = Duration.ofDays(36_500);

    @Override
    public Duration next(IntervalContext job) {
        return next(job, job.parameters().duration("cap", UNCAPPED));
    }

    static Duration next(IntervalContext job, Duration cap) {
        double start = Durations.toSeconds(job.parameters().duration("start", ArithmeticInterval.START));
        double ratio = job.parameters().number("ratio", 2);
        if (ratio <= 1) {
            throw new IllegalArgumentException("ratio must be above 1; for equal intervals use the policy 'fixed'");
        }
        double seconds = job.checkpoints() == 0 ? start : start * Math.pow(ratio, job.checkpoints() - 1) * (ratio - 1);
        return Optimum.interval(Math.min(seconds, Durations.toSeconds(cap)));
    }
}
