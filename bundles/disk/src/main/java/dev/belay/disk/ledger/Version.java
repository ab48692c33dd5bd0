package dev.belay.disk.ledger;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of one numbered record.
 *
 * @param life drawn anew each time the key is created, so no name is ever used twice
 */
record Version(String life, long number) {
    private static final Pattern FORM = Pattern.compile("([0-9a-f]{32})\\.(\\d{1,18})");

    static Optional<Version> parse(String name) {
        Matcher form = FORM.matcher(name);
        return form.matches()
                ? Optional.of(new Version(form.group(1), Long.parseLong(form.group(2))))
                : Optional.empty();
    }

    Version next() {
        return new Version(life, number + 1);
    }

    @Override
    public String toString() {
        return life + "." + number;
    }
}
