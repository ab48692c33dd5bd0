package dev.belay.itests.bench.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Patience;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A job's word that it is computing on a state that is safe, passed through a file.
 *
 * @param checksum of the state that it saved or restored
 */
record Progress(String node, long millis, int checksum) {
    static void announce(Path log, String node, Rod rod) {
        int checksum = rod.checksum();
        rod.step();
        try {
            Files.writeString(
                    log,
                    node + " " + System.currentTimeMillis() + " " + checksum + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the announcement of this number, counted from 0. */
    static Progress await(Path log, int number) {
        String[] words = Patience.await()
                .ignoreExceptions()
                .until(() -> Files.readString(log).split("\n", -1), lines -> lines.length > number + 1)[number]
                .split(" ");
        return new Progress(words[0], Long.parseLong(words[1]), Integer.parseInt(words[2]));
    }

    /** Seconds from a kill to the announcement after this one, which must be of the same state on another node. */
    double secondsToNext(Path log, long killedMillis) {
        Progress next = await(log, 1);
        assertThat(next.node()).isNotEqualTo(node);
        assertThat(next.checksum()).as("the restored state").isEqualTo(checksum);
        return (next.millis() - killedMillis) / 1e3;
    }
}
