package dev.belay.disk.store;

import dev.belay.disk.store.Pack.Copy;
import dev.belay.runtime.Folders;
import dev.belay.spi.store.CheckpointId;
import dev.belay.spi.store.ChunkId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The packs that a shelf had at one moment. It is immutable; any of its packs may since have been swept. */
final class Catalog {
    static final Catalog EMPTY = new Catalog(List.of());

    private static final int TRIES = 100;

    private final List<Pack> packs;
    private final Map<ChunkId, List<Copy>> copies = new HashMap<>();

    private Catalog(List<Pack> packs) {
        this.packs = packs;
        for (int i = packs.size() - 1; i >= 0; i--) {
            for (Copy copy : packs.get(i).copies()) {
                copies.computeIfAbsent(copy.frame().id(), id -> new ArrayList<>(1))
                        .add(copy);
            }
        }
    }

    /** The shelf as it is now; this very object if nothing has changed. Only new packs are opened. */
    Catalog refresh(Path folder) throws IOException {
        Map<Path, Pack> known = new HashMap<>();
        packs.forEach(pack -> known.put(pack.file(), pack));
        for (int i = 0; i < TRIES; i++) {
            List<Path> files = files(folder);
            // A listing is not atomic, and can miss both a pack and the one that its chunks moved to.
            if (!files.equals(files(folder))) {
                continue;
            }
            try {
                List<Pack> now = new ArrayList<>();
                for (Path file : files) {
                    Pack pack = known.get(file);
                    now.add(pack == null ? Pack.load(file) : pack);
                    known.put(file, now.get(now.size() - 1));
                }
                return files.equals(packs.stream().map(Pack::file).toList()) ? this : new Catalog(now);
            } catch (IOException e) {
                if (files.equals(files(folder))) {
                    throw e;
                }
            }
        }
        throw busy(folder);
    }

    /** In the order of their names. */
    List<Pack> packs() {
        return packs;
    }

    /** The copies of a chunk, that of the highest pack first. */
    List<Copy> copies(ChunkId chunk) {
        return copies.getOrDefault(chunk, List.of());
    }

    Map<CheckpointId, BitSet> indexes() {
        Map<CheckpointId, BitSet> indexes = new HashMap<>();
        copies.keySet().forEach(id -> indexes.computeIfAbsent(id.checkpoint(), any -> new BitSet())
                .set(id.index()));
        return indexes;
    }

    static IOException busy(Path folder) {
        return new IOException(folder + " changes faster than it can be read; try again");
    }

    private static List<Path> files(Path folder) throws IOException {
        return Folders.names(folder).stream()
                .filter(Pack::isName)
                .map(folder::resolve)
                .toList();
    }
}
