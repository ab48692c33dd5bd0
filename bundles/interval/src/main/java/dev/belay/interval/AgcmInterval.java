package dev.belay.interval;

import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Arithmetic where a node's fault index reaches the threshold, geometric elsewhere (Faki and Jimoh, 2017). */
@Component(property = {"belay.name=agcm", "belay.parameters=start,step,ratio,threshold,cap"})
public final class AgcmInterval implements IntervalPolicy {
    @Override
    public Duration next(IntervalContext job) {
        Duration cap = job.parameters().duration("cap", Duration.ofHours(2));
        double threshold = job.parameters().number("threshold", 2);
        if (threshold < 0) {
            throw new IllegalArgumentException("threshold is a fault index, which is never negative; 1 is average");
        }
        // Both are worked out, so that a wrong parameter of either is refused whatever the node's index is today.
        Duration arithmetic = Collections.min(List.of(new ArithmeticInterval().next(job), cap));
        Duration geometric = GeometricInterval.next(job, cap);
        return job.faultIndex() >= threshold ? arithmetic : geometric;
    }
}
