package dev.belay.contracts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.runtime.Ids;
import dev.belay.spi.store.CheckpointId;
import dev.belay.spi.store.CheckpointStore;
import dev.belay.spi.store.ChunkId;
import dev.belay.spi.store.ChunkWriter;
import dev.belay.spi.store.Keep;
import dev.belay.spi.store.Shelf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link CheckpointStore} must do. Tests use shelves of their own, so they may share one store. */
public abstract class CheckpointStoreContract {
    protected static final CheckpointId FIRST = new CheckpointId(1, 1);
    protected static final CheckpointId SECOND = new CheckpointId(1, 2);
    protected static final CheckpointId THIRD = new CheckpointId(2, 1);

    protected final Shelf shelf = new Shelf(Ids.random(), Ids.random(), Ids.random());

    protected CheckpointStoreContract() {}

    /** The store that is written, read and swept: the same one throughout a test. */
    protected abstract CheckpointStore store();

    /** The store at whose location the chunks are kept. It has room for 32 MiB. */
    protected CheckpointStore holder() {
        return store();
    }

    @Test
    void unknownShelfIsEmpty() throws IOException {
        assertThat(held()).isEmpty();
        assertThat(store().read(location(), shelf, chunks(FIRST, 0, 3))).isEmpty();
        store().sweep(location(), shelf, Keep.NOTHING);
        assertThat(holder().shelves()).doesNotContain(shelf);
    }

    @Test
    void returnsWhatWasWrittenAndLeavesOutTheRest() throws IOException {
        write(shelf, chunks(FIRST, 0, 200));
        assertWhole(chunks(FIRST, 0, 200));
        assertThat(store().read(location(), shelf, chunks(FIRST, 198, 203))).containsOnlyKeys(chunks(FIRST, 198, 200));
    }

    @Test
    void oneWriterTakesChunksOfSeveralCheckpointsInAnyOrder() throws IOException {
        List<ChunkId> mixed = List.of(new ChunkId(THIRD, 70_000), new ChunkId(FIRST, 5), new ChunkId(THIRD, 0));
        write(shelf, mixed);
        assertThat(held()).containsExactlyInAnyOrderElementsOf(mixed);
        assertWhole(mixed);
    }

    @Test
    void writingNothingOrTheSameAgainIsHarmless() throws IOException {
        write(shelf, List.of());
        write(shelf, chunks(FIRST, 0, 4));
        write(shelf, chunks(FIRST, 2, 6));
        store().sweep(location(), shelf, keep(chunks(FIRST, 0, 6), SECOND));
        assertThat(held()).containsExactlyInAnyOrderElementsOf(chunks(FIRST, 0, 6));
        assertWhole(chunks(FIRST, 0, 6));
    }

    @Test
    void abandonedWriterHarmsNothing() throws IOException {
        write(shelf, chunks(FIRST, 0, 4));
        try (ChunkWriter writer = store().write(location(), shelf)) {
            add(writer, chunks(FIRST, 2, 4));
            add(writer, chunks(SECOND, 0, 40));
        }
        assertWhole(chunks(FIRST, 0, 4));
        assertWhole(held());
    }

    @Test
    void sweepKeepsWhatIsReachedOrMayStillCommit() throws IOException {
        write(shelf, chunks(FIRST, 0, 20));
        write(shelf, chunks(SECOND, 0, 20));
        write(shelf, chunks(THIRD, 0, 3));
        List<ChunkId> kept = new ArrayList<>(chunks(FIRST, 7, 9));
        Keep keep = keep(kept, THIRD);
        kept.addAll(chunks(THIRD, 0, 3));
        for (int again = 0; again < 2; again++) {
            store().sweep(location(), shelf, keep);
            assertThat(held()).containsExactlyInAnyOrderElementsOf(kept);
            assertWhole(kept);
        }
    }

    @Test
    void sweepSparesAWriterAboveTheFloor() throws IOException {
        write(shelf, chunks(FIRST, 0, 2));
        try (ChunkWriter writer = store().write(location(), shelf)) {
            add(writer, chunks(SECOND, 0, 100));
            store().sweep(location(), shelf, keep(List.of(), SECOND));
            add(writer, chunks(SECOND, 100, 110));
            writer.finish();
        }
        assertWhole(chunks(SECOND, 0, 110));
    }

    @Test
    void shelvesAreListedUntilSweptAwayAndStayApart() throws IOException {
        Shelf sibling = new Shelf(shelf.owner(), shelf.job(), Ids.random());
        Shelf stranger = new Shelf(Ids.random(), shelf.job(), shelf.incarnation());
        for (Shelf each : List.of(shelf, sibling, stranger)) {
            write(each, chunks(FIRST, 0, 2));
        }
        assertThat(holder().shelves()).contains(shelf, sibling, stranger);
        assertThat(holder().shelves(shelf.owner(), shelf.job())).containsExactlyInAnyOrder(shelf, sibling);
        store().sweep(location(), sibling, Keep.NOTHING);
        store().sweep(location(), stranger, Keep.NOTHING);
        assertThat(holder().shelves()).contains(shelf).doesNotContain(sibling, stranger);
        assertThat(store().list(location(), sibling)).isEmpty();
        assertWhole(chunks(FIRST, 0, 2));
    }

    @Test
    void locationThatCannotBeReachedIsNeverEmpty() {
        String nowhere = Ids.random();
        assertThatThrownBy(() -> store().list(nowhere, shelf)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> store().read(nowhere, shelf, chunks(FIRST, 0, 1)))
                .isInstanceOf(IOException.class);
        assertThatThrownBy(() -> {
                    try (ChunkWriter writer = store().write(nowhere, shelf)) {
                        add(writer, chunks(FIRST, 0, 1));
                        writer.finish();
                    }
                })
                .isInstanceOf(IOException.class);
    }

    protected final String location() {
        return holder().location();
    }

    /** Writes each chunk's {@link #content}. */
    protected final void write(Shelf target, List<ChunkId> chunks) throws IOException {
        try (ChunkWriter writer = store().write(location(), target)) {
            add(writer, chunks);
            writer.finish();
        }
    }

    protected final void assertWhole(List<ChunkId> chunks) throws IOException {
        for (int from = 0; from < chunks.size(); from += 64) {
            List<ChunkId> batch = chunks.subList(from, Math.min(chunks.size(), from + 64));
            Map<ChunkId, ByteBuffer> found = store().read(location(), shelf, batch);
            for (ChunkId chunk : batch) {
                assertThat(found.get(chunk)).as("%s", chunk).isEqualTo(ByteBuffer.wrap(content(chunk)));
            }
        }
    }

    protected final List<ChunkId> held() throws IOException {
        return store().list(location(), shelf).entrySet().stream()
                .flatMap(held -> held.getValue().stream().mapToObj(index -> new ChunkId(held.getKey(), index)))
                .toList();
    }

    protected static void add(ChunkWriter writer, List<ChunkId> chunks) throws IOException {
        for (ChunkId chunk : chunks) {
            byte[] content = content(chunk);
            ByteBuffer room = writer.add(chunk, content.length);
            assertThat(room.remaining()).isEqualTo(content.length);
            room.put(content);
        }
    }

    /** Bytes that differ for each chunk: as many as a chunk can have, but few for every fourth. */
    protected static byte[] content(ChunkId chunk) {
        byte[] content = new byte[chunk.index() % 4 == 3 ? 17 + chunk.index() % 1000 : CheckpointStore.MAX_CHUNK_BYTES];
        new SplittableRandom(
                        (chunk.checkpoint().epoch() << 50) + (chunk.checkpoint().sequence() << 25) + chunk.index())
                .nextBytes(content);
        return content;
    }

    protected static List<ChunkId> chunks(CheckpointId checkpoint, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(index -> new ChunkId(checkpoint, index))
                .toList();
    }

    protected static Keep keep(List<ChunkId> reached, CheckpointId floor) {
        Map<CheckpointId, BitSet> indexes = new HashMap<>();
        reached.forEach(chunk ->
                indexes.computeIfAbsent(chunk.checkpoint(), id -> new BitSet()).set(chunk.index()));
        return new Keep(indexes, floor);
    }
}
