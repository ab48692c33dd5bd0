package dev.belay.replay.trace;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Numbers with either decimal mark, and with or without groups of thousands. */
enum Numbers {
    POINT("\\.", "[, ']"),
    COMMA(",", "[. ']");

    private final Pattern form;
    private final Pattern group;

    Numbers(String mark, String group) {
        form = Pattern.compile("[-+]?(?=[.,]?\\d)(?:\\d{0,19}|[1-9]\\d{0,2}(?:" + group + "\\d{3}){1,6})(?:" + mark
                + "\\d{0,20})?(?:[eE][-+]?\\d{1,2})?");
        this.group = Pattern.compile(group);
    }

    static boolean isNumber(String text) {
        return POINT.form.matcher(text).matches() || COMMA.form.matcher(text).matches();
    }

    Optional<BigDecimal> parse(String text) {
        return form.matcher(text).matches()
                ? Optional.of(new BigDecimal(group.matcher(text).replaceAll("").replace(',', '.')))
                : Optional.empty();
    }
}
