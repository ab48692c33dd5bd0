package dev.belay.itests;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The one limit on every wait. It is generous, since only a failing test reaches it. */
public final class Patience {
    public static final Duration LIMIT = Duration.ofSeconds(180);

    private Patience() {}

    public static ConditionFactory await() {
        return Awaitility.await()
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .dontCatchUncaughtExceptions();
    }
}
