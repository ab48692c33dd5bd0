package dev.belay.replay.trace;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One usable row: something happened to a node. */
record Entry(
        Sheet.Row row,
        Change change,
        String node,
        Instant start,
        @Nullable Instant end,
        String cause) {
    /** What a row says happened. */
    enum Change {
        DOWN("faultstart failurestart start down fail failed failure fault crash crashed offline"),
        UP("faultend failureend end up repair repaired recover recovered recovery fixed resolved restored online"),
        ADD("add added join joined"),
        REMOVE("remove removed preempt preempted");

        private static final Pattern PUNCTUATION = Pattern.compile("[ _-]");

        private final String words;

        Change(String words) {
            this.words = " " + words + " ";
        }

        static Optional<Change> of(String text) {
            String word =
                    " " + PUNCTUATION.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("") + " ";
            return Stream.of(values())
                    .filter(change -> change.words.contains(word))
                    .findFirst();
        }
    }

    Entry endingAt(Instant time) {
        return new Entry(row, change, node, start, time, cause);
    }
}
