package dev.belay.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.runtime.Folders;
import dev.belay.runtime.Ids;
import dev.belay.runtime.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A folder with a random id in a marker file. If the marker is gone or different, the folder was unmounted or
 * replaced, and the absence of a file in it means nothing.
 */
public final class Root {
    public static final FileAttribute<?> FOLDER_MODE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private static final FileAttribute<?> FILE_MODE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final String MARKER = "belay-id";
    private static final int FORMAT = 1;
    private static final int MAX_MARKER_BYTES = 256;
    private static final Pattern MARK = Pattern.compile("format (\\d{1,9})\\s+id ([0-9a-f]{32})\\b.*", Pattern.DOTALL);

    private final Path path;
    private final String id;

    /** Opens the folder, or starts it. */
    public Root(Path path) {
        this.path = path;
        try {
            if (!Files.exists(path.resolve(MARKER))) {
                String mark = "format " + FORMAT + "\nid " + Ids.random() + "\n";
                PrivateFiles.publish(PrivateFiles.folder(path).resolve(MARKER), mark.getBytes(UTF_8));
            }
            this.id = readId();
        } catch (IOException e) {
            throw new BelayException(Reason.INVALID, "cannot use the folder " + path + ": " + e, e);
        }
    }

    public Path path() {
        return path;
    }

    public String id() {
        return id;
    }

    /** Throws unless this is still the folder that was opened. */
    public void check() throws IOException {
        try {
            if (!readId().equals(id)) {
                throw new IOException(path + " is no longer the folder with id " + id
                        + "; mount that one again, or restart this node to use the new one");
            }
        } catch (NoSuchFileException e) {
            throw new IOException(path + " has lost its file " + MARKER + "; is its file system mounted?", e);
        }
    }

    /** Makes a folder below the root, durably, but never the root itself. */
    public void make(Path folder) throws IOException {
        if (folder.equals(path)) {
            check();
        } else if (!Files.isDirectory(folder)) {
            Path parent = Objects.requireNonNull(folder.getParent());
            make(parent);
            try {
                Files.createDirectory(folder, FOLDER_MODE);
            } catch (FileAlreadyExistsException e) {
                // Another process made it, and may not have forced it yet.
            }
            PrivateFiles.force(parent);
        }
    }

    /** Opens each folder from the root down to this one, which makes an NFS client drop what it cached about them. */
    @SuppressWarnings("StreamResourceLeak") // closed at once
    public void refresh(Path folder) throws IOException {
        if (!folder.equals(path)) {
            refresh(Objects.requireNonNull(folder.getParent()));
        }
        try {
            Files.newDirectoryStream(folder).close();
        } catch (NoSuchFileException e) {
            // Nothing is cached about what is not there.
        }
    }

    /** The names in a folder that are so many hex digits. Whatever else lies there is not Belay's. */
    public static List<String> ids(Path folder, int digits) throws IOException {
        return Folders.names(folder).stream()
                .filter(name ->
                        name.length() == digits && name.chars().allMatch(c -> "0123456789abcdef".indexOf(c) >= 0))
                .toList();
    }

    /** Opens a new private file for writing. */
    public static FileChannel create(Path file) throws IOException {
        return FileChannel.open(file, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), FILE_MODE);
    }

    public static void write(FileChannel file, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            file.write(bytes);
        }
    }

    private String readId() throws IOException {
        Path marker = path.resolve(MARKER);
        try (InputStream in = Files.newInputStream(marker)) {
            Matcher mark = MARK.matcher(new String(in.readNBytes(MAX_MARKER_BYTES), UTF_8));
            if (!mark.matches()) {
                throw new IOException(marker + " is damaged; restore it from a backup, or use another folder");
            }
            if (Integer.parseInt(mark.group(1)) > FORMAT) {
                throw new IOException(path + " was written by a newer Belay; upgrade this one");
            }
            return mark.group(2);
        }
    }
}
