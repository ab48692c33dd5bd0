package dev.belay.cli.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.node.ProcessId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code local/state.json} remembers from {@code up} to {@code down}.
 *
 * @param port ZooKeeper's; zero until it has one
 */
record GridState(int format, int port, @Nullable ProcessId zooKeeper, List<Slot> nodes) {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    static final GridState DOWN = new GridState(FORMAT, 0, null, List.of());

    /** A node, and its last process. */
    record Slot(String name, List<String> labels, @Nullable ProcessId process) {
        Slot {
            Objects.requireNonNull(name);
            labels = List.copyOf(labels);
        }

        boolean up() {
            return Processes.alive(process);
        }
    }

    static GridState read(Path file) {
        if (!Files.exists(file)) {
            return DOWN;
        }
        try {
            JsonNode tree = JSON.readTree(file.toFile());
            if (tree.path("format").asInt() > FORMAT) {
                throw new BelayException(Reason.INVALID, "a newer Belay started this grid; stop it with that one");
            }
            if (!tree.path("nodes").isArray()) {
                throw new IOException("it lists no nodes");
            }
            return JSON.treeToValue(tree, GridState.class);
        } catch (IOException e) {
            throw new BelayException(
                    Reason.INVALID, file + " is damaged; stop the grid's processes yourself, and delete it", e);
        }
    }

    void write(Path file) throws IOException {
        replace(file, JSON.writeValueAsString(this));
    }

    /** Readers see the old text or the new. */
    static void replace(Path file, String text) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".draft");
        Files.writeString(
                draft, text, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    Optional<Slot> node(String name) {
        return nodes.stream().filter(node -> node.name().equals(name)).findFirst();
    }

    List<Slot> running() {
        return nodes.stream().filter(Slot::up).toList();
    }

    GridState with(Slot node) {
        List<Slot> changed = new ArrayList<>(nodes);
        changed.replaceAll(old -> old.name().equals(node.name()) ? node : old);
        if (!changed.contains(node)) {
            changed.add(node);
        }
        return new GridState(format, port, zooKeeper, changed);
    }

    GridState withZooKeeper(int newPort, ProcessId process) {
        return new GridState(format, newPort, process, nodes);
    }
}
