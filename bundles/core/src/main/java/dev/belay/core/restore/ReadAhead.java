package dev.belay.core.restore;

import dev.belay.core.chunk.Manifest;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Fetches a checkpoint's sealed chunks in windows, a few ahead of its one reader, and keeps the last few. */
final class ReadAhead {
    private static final int AHEAD = 4;
    private static final int KEPT = 2 * AHEAD + 2;

    private final Map<Integer, CompletableFuture<Copies.Batch>> windows = new LinkedHashMap<>(2 * KEPT, 1, true);
    private final Copies copies;
    private final Manifest manifest;
    private final Executor background;

    ReadAhead(Copies copies, Manifest manifest, Executor background) {
        this.copies = copies;
        this.manifest = manifest;
        this.background = background;
    }

    /** The batch with the chunk at this place of the manifest. */
    Copies.Batch at(int place) {
        int window = place / Copies.BATCH;
        start(window);
        for (int next = window + 1;
                next <= window + AHEAD
                        && next * Copies.BATCH < manifest.chunks().size();
                next++) {
            start(next);
        }
        for (Iterator<Integer> stalest = windows.keySet().iterator(); windows.size() > KEPT; ) {
            stalest.next();
            stalest.remove();
        }
        return Objects.requireNonNull(windows.get(window)).join();
    }

    private void start(int window) {
        int from = window * Copies.BATCH;
        int to = Math.min(manifest.chunks().size(), from + Copies.BATCH);
        if (windows.get(window) == null) {
            windows.put(
                    window, CompletableFuture.supplyAsync(() -> copies.fetch(manifest.stored(from, to)), background));
        }
    }
}
