package dev.belay.spi;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What follows a policy's name in {@code NAME:key=value,...}. A value of the wrong form throws {@link
 * IllegalArgumentException}, which reaches the user who wrote it.
 */
public record Parameters(Map<String, String> values) {
    public static final Parameters NONE = new Parameters(Map.of());

    public Parameters {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /** A duration above zero. */
    public Duration duration(String key, Duration fallback) {
        String text = values.get(key);
        if (text == null) {
            return fallback;
        }
        Duration duration = Durations.parse(text);
        if (duration.isZero()) {
            throw new IllegalArgumentException(key + " must be longer than zero");
        }
        return duration;
    }

    /** A finite number. */
    public double number(String key, double fallback) {
        String text = values.get(key);
        if (text == null) {
            return fallback;
        }
        if (!text.matches("-?\\d{1,18}(\\.\\d{1,18})?([eE]-?\\d{1,2})?")) {
            throw new IllegalArgumentException(key + "='" + text + "' is not a number");
        }
        return Double.parseDouble(text);
    }
}
