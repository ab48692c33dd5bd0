package dev.belay.plugins;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.belay.api.BelayException;
import dev.belay.runtime.Folders;
import dev.belay.runtime.PrivateFiles;
import dev.belay.runtime.Sizes;
import dev.belay.runtime.Threads;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The watched folder. A file is read again only when it has changed. One thread at a time calls {@link #scan}. */
final class Folder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Folder.class);
    private static final int MAX_BYTES = 64 << 20;

    /** The jars that are whole, and what is wrong with each other file. */
    record Contents(List<Jar> jars, Map<String, String> problems) {}

    private record Seen(String id, @Nullable Jar jar, String problem) {}

    private final Path folder;
    private final Map<String, Seen> seen = new HashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("plugin-folder"));

    Folder(Path folder) {
        this.folder = folder;
    }

    /** Tells {@code changed} of changes made on this machine, where the system can. Scans find the others. */
    void watch(Runnable changed) {
        try {
            PrivateFiles.folder(folder);
        } catch (IOException e) {
            LOG.debug("cannot create {}", folder, e);
        }
        thread.execute(() -> {
            try (WatchService service = folder.getFileSystem().newWatchService()) {
                WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
                while (key.reset()) {
                    service.take().pollEvents();
                    changed.run();
                }
            } catch (IOException | InterruptedException | ClosedWatchServiceException e) {
                LOG.debug("{} is no longer watched: {}", folder, e.toString());
            }
        });
    }

    Contents scan() throws IOException {
        List<String> files = Folders.names(folder).stream()
                .filter(name ->
                        !name.startsWith(".") && name.toLowerCase(Locale.ROOT).endsWith(".jar"))
                .map(name -> folder.resolve(name).toString())
                .toList();
        seen.keySet().retainAll(files);
        Contents contents = new Contents(new ArrayList<>(), new TreeMap<>());
        boolean open =
                !files.isEmpty() && Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_WRITE);
        for (String file : files) {
            try {
                Seen now = open
                        ? new Seen("", null, "every user can write to its folder; run chmod o-w on that")
                        : read(file);
                seen.put(file, now);
                if (now.jar() == null) {
                    contents.problems().put(file, now.problem());
                } else {
                    contents.jars().add(now.jar());
                }
            } catch (IOException e) {
                contents.problems().put(file, "it cannot be read: " + e);
            }
        }
        return contents;
    }

    private Seen read(String file) throws IOException {
        Path path = Path.of(file);
        Instant arrived = ((FileTime) Files.getAttribute(path, "unix:ctime")).toInstant();
        long size = Files.size(path);
        String id = file + " " + arrived + " " + size;
        Seen before = seen.get(file);
        if (before != null && before.jar() != null && before.id().equals(id)) {
            return before;
        }
        if (size > MAX_BYTES || !Files.isRegularFile(path)) {
            return new Seen(id, null, "it is not a file of at most " + Sizes.format(MAX_BYTES));
        }
        try {
            byte[] content = Files.readAllBytes(path);
            return new Seen(id, new Jar(file, id, Jar.inspect(content), arrived, () -> content), "");
        } catch (BelayException e) {
            return new Seen(id, null, e.getMessage());
        }
    }

    @Override
    public void close() {
        Threads.stop(thread);
    }
}
