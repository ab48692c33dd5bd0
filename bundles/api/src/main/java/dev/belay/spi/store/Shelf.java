package dev.belay.spi.store;

import java.util.regex.Pattern;

/** All chunks of one incarnation of one job. Each id is 32 hex digits; {@code owner} stands for the job's user. */
public record Shelf(String owner, String job, String incarnation) {
    private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");

    public Shelf {
        if (!ID.matcher(owner).matches()
                || !ID.matcher(job).matches()
                || !ID.matcher(incarnation).matches()) {
            throw new IllegalArgumentException("a shelf's ids are 32 hex digits each");
        }
    }
}
