package dev.belay.launcher;

import dev.belay.runtime.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One framework's private folder on the local machine. Its process holds a lock in it, which the kernel drops at any
 * death, so a later start can tell which folders are left over.
 */
final class Cache implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cache.class);
    private static final String PREFIX = "belay-felix-";
    private static final String OWN_PREFIX = PREFIX + ProcessHandle.current().pid() + "-";
    private static final String LOCK = "lock";

    private final Path folder;
    private final FileChannel lock;

    Cache(Path temporary) throws IOException {
        folder = Files.createTempDirectory(temporary, OWN_PREFIX);
        Path draft = folder.resolve("lock.draft");
        lock = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(draft, folder.resolve(LOCK));
        UserPrincipal self = Files.getOwner(folder);
        try (DirectoryStream<Path> others = Files.newDirectoryStream(temporary, PREFIX + "*")) {
            others.forEach(other -> removeIfStale(other, self));
        }
    }

    Path storage() {
        return folder.resolve("bundles");
    }

    @Override
    public void close() {
        try (lock) {
            Folders.deleteTree(folder);
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("cannot remove {}: {}", folder, e.toString());
        }
    }

    /** Closing any channel to a file drops all of this process's locks on it, so its own folders are not opened. */
    private static void removeIfStale(Path other, UserPrincipal self) {
        try {
            if (other.getFileName().toString().startsWith(OWN_PREFIX)
                    || !Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(self)) {
                return;
            }
            try (FileChannel channel = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
                if (channel.tryLock() != null) {
                    Folders.deleteTree(other);
                }
            }
        } catch (IOException | UncheckedIOException | OverlappingFileLockException e) {
            LOG.debug("leaving {} alone: {}", other, e.toString());
        }
    }
}
