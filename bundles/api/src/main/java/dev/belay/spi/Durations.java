package dev.belay.spi;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as users write them: {@code 250ms}, {@code 90s}, {@code 5m}, {@code 1.5h}, {@code 7d}. */
public final class Durations {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d)");
    private static final Map<String, Double> SECONDS =
            Map.of("ms", 0.001, "s", 1.0, "m", 60.0, "h", 3600.0, "d", 86400.0);

    private Durations() {}

    /** Throws {@link IllegalArgumentException} for anything else. */
    public static Duration parse(String text) {
        Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a duration; write it like 250ms, 90s, 5m, 48h or 7d");
        }
        return seconds(Double.parseDouble(form.group(1)) * Objects.requireNonNull(SECONDS.get(form.group(2))));
    }

    /** Saturates at 292 years, so an infinite interval is a long one. */
    public static Duration seconds(double seconds) {
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    public static double toSeconds(Duration duration) {
        return duration.getSeconds() + duration.getNano() / 1e9;
    }

    /** Rounds to one decimal of the unit that reads best. */
    public static String format(Duration duration) {
        double seconds = toSeconds(duration);
        String unit = seconds < 1 ? "ms" : seconds < 120 ? "s" : seconds < 7200 ? "m" : seconds < 259200 ? "h" : "d";
        long tenths = Math.round(10 * seconds / Objects.requireNonNull(SECONDS.get(unit)));
        return BigDecimal.valueOf(tenths, 1).stripTrailingZeros().toPlainString() + unit;
    }
}
