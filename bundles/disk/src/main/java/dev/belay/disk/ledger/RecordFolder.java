package dev.belay.disk.ledger;

import dev.belay.disk.Root;
import dev.belay.runtime.Folders;
import dev.belay.runtime.Ids;
import dev.belay.runtime.PrivateFiles;
import dev.belay.spi.cluster.Ledger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One key's folder. Each version is a subfolder that holds the file {@code value}; a deletion is a plain file under
 * the next version's name. Three rules make writes conditional, and the file server enforces each:
 *
 * <ol>
 *   <li>A version appears by a rename or link, which fails if the name is taken.
 *   <li>Its draft lies inside the version that it replaces.
 *   <li>Versions are pruned oldest first. So by the time a number is free again, its predecessor is gone, and with it
 *       the draft of any writer that was paused meanwhile.
 * </ol>
 */
final class RecordFolder {
    private static final Logger LOG = LoggerFactory.getLogger(RecordFolder.class);
    private static final String VALUE = "value";
    private static final int TRIES = 100;

    private final Root root;
    private final Path folder;
    private final Path bucket;

    RecordFolder(Root root, Path folder) {
        this.root = root;
        this.folder = folder;
        this.bucket = Objects.requireNonNull(folder.getParent());
    }

    Optional<Ledger.Entry> read() throws IOException {
        for (int i = 0; i < TRIES; i++) {
            Optional<Version> head = head();
            if (head.isEmpty()) {
                root.refresh(bucket);
                head = head();
            }
            if (head.isEmpty()) {
                root.check();
                return Optional.empty();
            }
            try {
                byte[] value = Files.readAllBytes(path(head.get()).resolve(VALUE));
                return Optional.of(new Ledger.Entry(head.get().toString(), value));
            } catch (IOException e) {
                if (head.equals(head())) {
                    throw new IOException("cannot read the record in " + folder + ": " + e, e);
                }
            }
        }
        throw busy();
    }

    /** The current version, unless the record is absent. */
    Optional<Version> head() throws IOException {
        for (int i = 0; i < TRIES; i++) {
            List<Version> versions = versions();
            if (versions.isEmpty()) {
                // A listing is not atomic, and can miss both a version and its successor.
                if (versions().isEmpty()) {
                    return Optional.empty();
                }
                continue;
            }
            Version newest = versions.get(versions.size() - 1);
            try {
                boolean live = Files.readAttributes(path(newest), BasicFileAttributes.class)
                        .isDirectory();
                return live ? Optional.of(newest) : Optional.empty();
            } catch (NoSuchFileException e) {
                // Pruned since the listing.
            }
        }
        throw busy();
    }

    Optional<Version> create(byte[] value) throws IOException {
        root.make(bucket);
        for (Version version : versions()) {
            if (Files.isRegularFile(path(version))) {
                prune(version.next());
            }
        }
        Version first = new Version(Ids.random(), 0);
        Path draft = Files.createDirectory(bucket.resolve(draftName()), Root.FOLDER_MODE);
        try {
            fill(draft.resolve(first.toString()), value);
            PrivateFiles.force(draft);
            try {
                Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
            } catch (FileSystemException e) {
                // Java does not tell "not empty" from other errors, and the draft shows that the bucket is writable.
                LOG.debug("{} was not created", folder, e);
                return Optional.empty();
            }
        } finally {
            Folders.deleteTree(draft);
        }
        PrivateFiles.force(bucket);
        return Optional.of(first);
    }

    /** Follows {@code base} with a value, or with a deletion if that is null; true if that is known to have landed. */
    boolean replace(Version base, byte @Nullable [] value) throws IOException {
        Path draft = path(base).resolve(draftName());
        Path next = path(base.next());
        root.refresh(folder);
        try {
            if (value == null) {
                Root.create(draft).close();
                Files.createLink(next, draft);
            } else {
                fill(draft, value);
                Files.move(draft, next, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            Folders.deleteTree(draft);
            root.check();
            if (head().equals(Optional.of(base))) {
                throw new IOException("cannot write the record in " + folder + ": " + e, e);
            }
            return false;
        }
        try {
            PrivateFiles.force(folder);
        } catch (NoSuchFileException e) {
            PrivateFiles.force(bucket);
        }
        prune(value == null ? base.next().next() : base.next());
        return true;
    }

    /** Removes what comes before {@code kept}. What is left now goes with a later write. */
    private void prune(Version kept) {
        try {
            for (Version version : versions()) {
                if (version.life().equals(kept.life())
                        && version.number() < kept.number()
                        && !Folders.deleteTree(path(version))) {
                    return;
                }
            }
            Folders.deleteIfEmpty(folder);
        } catch (IOException e) {
            LOG.debug("cannot prune {}", folder, e);
        }
    }

    private List<Version> versions() throws IOException {
        return Folders.names(folder).stream()
                .flatMap(name -> Version.parse(name).stream())
                .sorted(Comparator.comparingLong(Version::number))
                .toList();
    }

    private Path path(Version version) {
        return folder.resolve(version.toString());
    }

    private IOException busy() {
        return new IOException("the record in " + folder + " changes faster than it can be read; try again");
    }

    private static String draftName() {
        return ".draft-" + Ids.random();
    }

    private static void fill(Path version, byte[] value) throws IOException {
        Files.createDirectory(version, Root.FOLDER_MODE);
        try (FileChannel file = Root.create(version.resolve(VALUE))) {
            Root.write(file, ByteBuffer.wrap(value));
            file.force(true);
        }
        PrivateFiles.force(version);
    }
}
