package dev.belay.wrap.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What the file system says of a file. While it stays the same, so do the file's bytes.
 *
 * @param mode the type and the permissions, as {@code stat} gives them
 * @param modified in nanoseconds since 1970; a program can set it
 * @param changed the inode's change time, which no program can set
 */
public record Stamp(int mode, long size, long modified, long changed, long inode) {
    static final int TYPE = 0170000;
    static final int FILE = 0100000;
    static final int FOLDER = 0040000;
    static final int LINK = 0120000;

    /** Of a link itself, not of what it leads to. Empty if nothing is there. */
    public static Optional<Stamp> of(Path path) {
        try {
            Map<String, Object> stat =
                    Files.readAttributes(path, "unix:mode,size,lastModifiedTime,ctime,ino", LinkOption.NOFOLLOW_LINKS);
            return Optional.of(new Stamp(
                    (int) Objects.requireNonNull(stat.get("mode")),
                    (long) Objects.requireNonNull(stat.get("size")),
                    ((FileTime) Objects.requireNonNull(stat.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS),
                    ((FileTime) Objects.requireNonNull(stat.get("ctime"))).to(TimeUnit.NANOSECONDS),
                    (long) Objects.requireNonNull(stat.get("ino"))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            Path parent = path.getParent();
            if (!(e instanceof AccessDeniedException) && parent != null && !Files.isDirectory(parent)) {
                return Optional.empty();
            }
            throw new UncheckedIOException(e);
        }
    }

    public boolean isFile() {
        return (mode & TYPE) == FILE;
    }

    public boolean isFolder() {
        return (mode & TYPE) == FOLDER;
    }

    public boolean isLink() {
        return (mode & TYPE) == LINK;
    }

    /** Whether the file system counts whole seconds, so that a second write within one would not show. */
    public boolean coarse() {
        return changed % 1_000_000_000 == 0;
    }
}
