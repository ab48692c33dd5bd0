package dev.belay.wrap.files;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.client.transfer.Restore;
import dev.belay.node.Part;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The first part of a checkpoint of files, which lists the others.
 *
 * @param entries each folder before what it holds
 */
record Index(List<Entry> entries, Map<String, String> inputs) {
    static final String FORMAT = "belay.files/1";
    static final String PART = "index";

    /** The most that is read again, but for the header, when a growing file is saved. */
    private static final long SEGMENT_BYTES = 8 << 20;

    enum Kind {
        FILE,
        APPENDED,
        LINK,
        FOLDER,
        /** An older file of a series: the checkpoint does not hold it, and a restore leaves it alone. */
        DROPPED
    }

    /** The bytes of a file from {@code start} on that one part holds. */
    record Piece(String part, long start, long length) {}

    /** {@code set} numbers the save that first held this version of the file; {@code target} is a link's. */
    record Entry(Path path, Kind kind, int mode, long modified, long size, int set, String target) {
        /** A growing file is cut into segments, of which the first is short because formats such as DCD rewrite it. */
        List<Piece> pieces() {
            List<Piece> pieces = new ArrayList<>();
            for (long start = 0; start < size; ) {
                long most = kind == Kind.FILE ? size : start == 0 ? Part.CHUNK_BYTES : SEGMENT_BYTES;
                Piece piece = new Piece(pieces.size() + "/" + Names.of(path), start, Math.min(most, size - start));
                pieces.add(piece);
                start += piece.length();
            }
            return pieces;
        }

        boolean hasBytes() {
            return kind == Kind.FILE || kind == Kind.APPENDED;
        }
    }

    void write(OutputStream part) throws IOException {
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(part));
        out.writeInt(inputs.size());
        for (Map.Entry<String, String> input : new TreeMap<>(inputs).entrySet()) {
            out.writeUTF(input.getKey());
            out.writeUTF(input.getValue());
        }
        out.writeInt(entries.size());
        for (Entry entry : entries) {
            out.writeUTF(Names.of(entry.path()));
            out.writeUTF(entry.kind().name());
            out.writeInt(entry.mode());
            out.writeLong(entry.modified());
            out.writeLong(entry.size());
            out.writeInt(entry.set());
            out.writeUTF(entry.target());
        }
        out.flush();
    }

    static Index read(Restore restore) throws IOException {
        if (!restore.format().equals(FORMAT)) {
            throw new BelayException(
                    Reason.INVALID,
                    "the checkpoint has the format '" + restore.format() + "', and this Belay restores files from '"
                            + FORMAT + "'; use the program that wrote it, or another --job");
        }
        DataInputStream in = new DataInputStream(restore.open(PART));
        Map<String, String> inputs = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            inputs.put(in.readUTF(), in.readUTF());
        }
        List<Entry> entries = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            entries.add(new Entry(
                    inside(Names.path(in.readUTF())),
                    Kind.valueOf(in.readUTF()),
                    in.readInt(),
                    in.readLong(),
                    in.readLong(),
                    in.readInt(),
                    in.readUTF()));
        }
        return new Index(entries, inputs);
    }

    private static Path inside(Path path) {
        if (path.isAbsolute() || path.toString().isEmpty() || path.startsWith("..") || !path.equals(path.normalize())) {
            throw new BelayException(
                    Reason.INVALID, "the checkpoint names '" + path + "', which is not inside the job's folder");
        }
        return path;
    }
}
