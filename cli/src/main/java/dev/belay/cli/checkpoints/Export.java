package dev.belay.cli.checkpoints;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.client.transfer.Restore;
import dev.belay.node.Download;
import dev.belay.node.Part;
import dev.belay.runtime.Folders;
import dev.belay.runtime.PrivateFiles;
import dev.belay.wrap.files.FileRestorer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** A checkpoint that was written out as plain files, which are named relative to the folder. */
record Export(long sequence, String format, String folder, List<String> files) {
    /** A program's files come out as they were, and a Java job's parts as {@code part-N}, in their order. */
    static Export write(Download download, Path folder) throws IOException {
        if (Files.exists(folder)
                && !(Files.isDirectory(folder) && Folders.names(folder).isEmpty())) {
            throw new BelayException(Reason.INVALID, folder + " exists and is not an empty folder; name a new one");
        }
        PrivateFiles.folder(folder.toAbsolutePath());
        List<Path> files = download.format().equals(FileRestorer.FORMAT)
                ? FileRestorer.restore(download, folder).files()
                : writeParts(new Restore(download), folder);
        return new Export(
                download.checkpoint().sequence(),
                download.format(),
                folder.toString(),
                files.stream().map(Path::toString).toList());
    }

    /** A part that fails its check leaves none behind. */
    private static List<Path> writeParts(Restore restore, Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        try {
            for (Part part : restore.parts()) {
                Path file = Path.of("part-" + files.size());
                try (FileChannel channel = FileChannel.open(
                        folder.resolve(file), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                    files.add(file);
                    restore.open(part.name()).copyTo(channel);
                }
            }
            return files;
        } catch (IOException | BelayException e) {
            for (Path file : files) {
                Files.deleteIfExists(folder.resolve(file));
            }
            throw e;
        }
    }
}
