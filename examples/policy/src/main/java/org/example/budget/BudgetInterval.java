package org.example.budget;

import dev.belay.spi.Durations;
import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;

/** Checkpoints as often as it can while spending at most {@code percent} of the job's time on checkpoints. */
@Component(property = {"belay.name=budget", "belay.parameters=percent"})
public final class BudgetInterval implements IntervalPolicy {
    @Override
    public Duration next(IntervalContext job) {
        double percent = job.parameters().number("percent", 1);
        if (percent <= 0 || percent >= 100) {
            throw new IllegalArgumentException("percent must be between 0 and 100");
        }
        double cost = job.checkpointSeconds() + job.backgroundSeconds();
        return Durations.seconds(Math.max(1, cost * (100 - percent) / percent));
    }
}
