package dev.belay.core.attempt;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.api.JobKey;
import dev.belay.api.Tier;
import dev.belay.core.chunk.ManifestPieces;
import dev.belay.core.chunk.ManifestRef;
import dev.belay.core.job.Checkpoint;
import dev.belay.core.job.Holdings;
import dev.belay.core.job.Identity;
import dev.belay.core.job.JobRecord;
import dev.belay.core.node.Place;
import dev.belay.core.node.Site;
import dev.belay.core.restore.Copies;
import dev.belay.runtime.Ids;
import dev.belay.runtime.Setting;
import dev.belay.spi.store.CheckpointId;
import dev.belay.spi.store.CheckpointStore;
import dev.belay.spi.store.ChunkId;
import dev.belay.spi.store.Shelf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Checkpoints on disk that the ledger has no record of: its data was lost, or they belong to another ledger. */
public final class Orphans {
    private static final int DISCARDS_REMEMBERED = 4;

    /** The checkpoints that a shelf was found to have. */
    record Adoption(String incarnation, long epoch, Holdings holdings) {}

    private final Site site;
    private final List<Shelf> shelves;

    /** Lists the job's shelves. Do so before reading its record, which is then no older than they are. */
    public Orphans(Site site, String user, JobKey key) {
        this.site = site;
        try {
            this.shelves = site.store(Tier.DISK).shelves(Ids.of(user), Identity.idOf(user, key.name()));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** Whether any shelf that the record knows nothing of has chunks. */
    public boolean exist(Optional<JobRecord> record) {
        return unknown(record).anyMatch(shelf -> !list(shelf).isEmpty());
    }

    /** What a record discards when its job starts anew as {@code kept}: all on disk, and the last few lives. */
    public List<String> discardAllBut(String kept, Optional<JobRecord> record) {
        Stream<String> recent = record.stream()
                .flatMap(old -> Stream.concat(Stream.of(old.job().incarnation()), old.job().discarded().stream()))
                .limit(DISCARDS_REMEMBERED);
        return Stream.concat(recent, shelves.stream().map(Shelf::incarnation))
                .filter(incarnation -> !incarnation.equals(kept))
                .distinct()
                .toList();
    }

    /** Empty if the unknown shelves are empty. Fails unless exactly one of the others has a checkpoint. */
    Optional<Adoption> adopt(Optional<JobRecord> record, String title) {
        List<Adoption> found =
                unknown(record).map(this::read).flatMap(Optional::stream).toList();
        if (found.size() > 1) {
            throw new BelayException(
                    Reason.ORPHANED,
                    title + " has stored checkpoints of " + found.size()
                            + " separate runs; move all but one of these folders out of the disk tier: "
                            + found.stream().map(Adoption::incarnation).toList());
        }
        if (found.isEmpty() && exist(record)) {
            throw new BelayException(
                    Reason.LOST,
                    title
                            + " has stored chunks, but no checkpoint that opens with this cluster key; restore the key that wrote them, or pass --from-scratch to discard them");
        }
        return found.stream().findFirst();
    }

    private Stream<Shelf> unknown(Optional<JobRecord> record) {
        return shelves.stream()
                .filter(shelf -> record.filter(known -> known.job().shelf().equals(shelf)
                                || known.job().discarded().contains(shelf.incarnation()))
                        .isEmpty());
    }

    private Optional<Adoption> read(Shelf shelf) {
        NavigableMap<CheckpointId, BitSet> held = new TreeMap<>(list(shelf));
        List<Checkpoint> found = new ArrayList<>();
        long below = Long.MAX_VALUE;
        for (Map.Entry<CheckpointId, BitSet> entry : held.descendingMap().entrySet()) {
            if (entry.getKey().sequence() < below
                    && found.size() < site.settings().number(Setting.CHECKPOINTS_KEEP)) {
                checkpoint(shelf, entry.getKey(), entry.getValue().length())
                        .ifPresent(checkpoint -> found.add(0, checkpoint));
                below = found.isEmpty() ? below : found.get(0).sequence();
            }
        }
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(new Adoption(
                        shelf.incarnation(),
                        held.lastKey().epoch(),
                        new Holdings(found.get(found.size() - 1).sequence(), found, List.of())));
    }

    /** A checkpoint's manifest is its last chunks, and is written after all the others. */
    private Optional<Checkpoint> checkpoint(Shelf shelf, CheckpointId id, int end) {
        try {
            CheckpointStore store = site.store(Tier.DISK);
            Place disk = site.disk();
            int count = end == 0
                    ? 0
                    : Copies.readAll(store, disk, shelf, List.of(new ChunkId(id, end - 1))).stream()
                            .mapToInt(ManifestPieces::count)
                            .sum();
            if (count < 1 || count > end) {
                return Optional.empty();
            }
            List<ByteBuffer> pieces =
                    Copies.readAll(store, disk, shelf, new ManifestRef(end - count, count, "").chunks(id));
            return ManifestPieces.open(site.node().key(), shelf, id, pieces)
                    .map(manifest -> new Checkpoint(
                            id,
                            ManifestPieces.refer(end - count, pieces),
                            manifest.bytes(),
                            0,
                            site.clock().instant(),
                            List.of(),
                            disk.location(),
                            0,
                            false));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private Map<CheckpointId, BitSet> list(Shelf shelf) {
        try {
            return site.store(Tier.DISK).list(site.disk().location(), shelf);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private static BelayException unreachable(IOException cause) {
        return new BelayException(
                Reason.UNREACHABLE,
                "cannot read the disk tier (" + cause.getMessage() + "); retry when it is back",
                cause);
    }
}
