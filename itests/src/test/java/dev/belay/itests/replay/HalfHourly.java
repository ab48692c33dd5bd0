package dev.belay.itests.replay;

import dev.belay.spi.IntervalContext;
import dev.belay.spi.IntervalPolicy;
import java.time.Duration;

/** An outside policy, which the test packs into a bundle. */
public final class HalfHourly implements IntervalPolicy {
    @Override
    public Duration next(IntervalContext job) {
        return Duration.ofMinutes(30);
    }
}
