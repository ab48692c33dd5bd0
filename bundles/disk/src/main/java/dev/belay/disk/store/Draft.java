package dev.belay.disk.store;

import dev.belay.disk.Root;
import dev.belay.node.ProcessId;
import dev.belay.runtime.Folders;
import dev.belay.runtime.Ids;
import dev.belay.runtime.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pack being written, which no reader sees. Deleting one is always safe, because its writer then fails to publish
 * it. Its name tells who writes it.
 */
final class Draft implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Draft.class);
    private static final ProcessId SELF = ProcessId.current();
    private static final String SCOPE = Ids.of(SELF.scope());
    private static final Pattern NAME = Pattern.compile("([0-9a-f]{32})-(\\d{1,18})-(\\d{1,18})-[0-9a-f]{32}\\.draft");
    private static final Duration LONGEST_IDLE = Duration.ofHours(1);

    private final Path folder;
    private final Path file;
    private final FileChannel channel;
    private final List<Frame> frames = new ArrayList<>();
    private long bytes;

    Draft(Path folder) throws IOException {
        this.folder = folder;
        this.file = folder.resolve(SCOPE + "-" + SELF.pid() + "-" + SELF.started() + "-" + Ids.random() + ".draft");
        this.channel = Root.create(file);
    }

    /** Deletes the drafts whose writers have died or, where that cannot be known, have long been idle. */
    static void reclaim(Path folder) throws IOException {
        for (String name : Folders.names(folder)) {
            Matcher writer = NAME.matcher(name);
            try {
                if (writer.matches() && (dead(writer) || idle(folder.resolve(name)))) {
                    Files.delete(folder.resolve(name));
                }
            } catch (NoSuchFileException e) {
                // Published or reclaimed since the listing.
            }
        }
    }

    /** Appends chunks, each behind its frame. */
    void append(ByteBuffer framed, List<Frame> appended) throws IOException {
        bytes += framed.remaining();
        Root.write(channel, framed);
        frames.addAll(appended);
    }

    boolean full() {
        return bytes >= Pack.FULL_BYTES;
    }

    /** Makes it a pack that survives a loss of power. */
    void publish(long rank) throws IOException {
        try (this) {
            ByteBuffer index = ByteBuffer.allocate(frames.size() * Frame.BYTES + Integer.BYTES);
            frames.forEach(frame -> frame.write(index));
            Root.write(channel, index.putInt(frames.size()).flip());
            channel.force(true);
            channel.close();
            Files.move(file, folder.resolve(Pack.name(rank)), StandardCopyOption.ATOMIC_MOVE);
            PrivateFiles.force(folder);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.debug("{} is left for a sweep", file, e);
        }
    }

    private static boolean dead(Matcher writer) {
        return writer.group(1).equals(SCOPE)
                && new ProcessId(SELF.scope(), Long.parseLong(writer.group(2)), Long.parseLong(writer.group(3)))
                        .knownDead();
    }

    private static boolean idle(Path draft) throws IOException {
        return Files.getLastModifiedTime(draft).toInstant().plus(LONGEST_IDLE).isBefore(Instant.now());
    }
}
