package dev.belay.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.api.Tier;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/**
 * What one attempt of the solver shows to the demo, in a file outside its folder that outlives a kill.
 *
 * @param from the step that it began at
 * @param tier where its state came from; empty for a fresh start
 * @param stall how long it has spent in safepoints
 */
record Gauge(String node, int from, Optional<Tier> tier, int step, Duration stall) {
    private static final int BYTES = 128;

    /** Empty until the attempt of this epoch computes. */
    static Optional<Gauge> read(Path folder, long epoch) {
        try {
            String[] words = Files.readString(file(folder, epoch)).strip().split(" ", -1);
            return words.length < 5
                    ? Optional.empty()
                    : Optional.of(new Gauge(
                            words[0],
                            Integer.parseInt(words[1]),
                            Optional.of(words[2])
                                    .filter(word -> !word.isEmpty())
                                    .map(Tier::valueOf),
                            Integer.parseInt(words[3]),
                            Duration.ofNanos(Long.parseLong(words[4]))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path file(Path folder, long epoch) {
        return folder.resolve("attempt-" + epoch);
    }

    /** One write of a fixed length, so a kill leaves a whole reading. */
    void write(RandomAccessFile file) throws IOException {
        String line = String.format(
                Locale.ROOT,
                "%s %d %s %09d %018d",
                node,
                from,
                tier.map(Tier::name).orElse(""),
                step,
                stall.toNanos());
        file.seek(0);
        file.write((line + " ".repeat(BYTES - line.length())).getBytes(UTF_8));
    }
}
