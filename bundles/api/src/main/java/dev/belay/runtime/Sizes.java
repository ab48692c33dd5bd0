package dev.belay.runtime;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as users write them: {@code 4096}, {@code 512MiB}, {@code 1.5G}. Every unit is a power of 1024. */
public final class Sizes {
    private static final String UNITS = "KMGT";
    private static final Pattern FORM = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,6})?) ?(?:([KMGT])I?)?B?");

    private Sizes() {}

    /** Throws {@link IllegalArgumentException} for anything else. */
    public static long parse(String text) {
        Matcher form = FORM.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!form.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a size; write it like 512MiB or 4GiB");
        }
        int power = form.group(2) == null ? 0 : UNITS.indexOf(form.group(2)) + 1;
        return (long) Math.scalb(Double.parseDouble(form.group(1)), 10 * power);
    }

    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = Math.min(UNITS.length(), (63 - Long.numberOfLeadingZeros(bytes)) / 10);
        return String.format(
                Locale.ROOT, "%.1f %siB", Math.scalb((double) bytes, -10 * power), UNITS.charAt(power - 1));
    }
}
