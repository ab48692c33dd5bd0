package dev.belay.core.restore;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.api.Tier;
import dev.belay.core.chunk.CipherWarmUp;
import dev.belay.core.chunk.Manifest;
import dev.belay.core.node.Site;
import dev.belay.node.CheckpointInfo;
import dev.belay.node.Download;
import dev.belay.node.Part;
import dev.belay.node.Upload;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Opens a checkpoint's chunks for one reader. */
public final class CheckpointDownload implements Download {
    private static final int CHUNKS_PER_READ = Upload.MAX_TRANSFER_BYTES / Part.CHUNK_BYTES;

    /** Told how a download ends. */
    public interface Listener {
        default void damaged(BelayException cause) {}

        default void closed() {}
    }

    private final Copies copies;
    private final Manifest manifest;
    private final Map<String, Manifest.Extent> extents;
    private final ReadAhead ahead;
    private final Listener listener;
    private final AtomicBoolean closed = new AtomicBoolean();

    public CheckpointDownload(Site site, Copies copies, Manifest manifest, Listener listener) {
        this.copies = copies;
        this.manifest = manifest;
        this.extents = manifest.extents();
        this.ahead = new ReadAhead(copies, manifest, site.background());
        this.listener = listener;
        if (manifest.chunks().size() > Copies.BATCH) {
            CipherWarmUp.start(site.background());
        }
    }

    @Override
    public CheckpointInfo checkpoint() {
        return copies.checkpoint().info();
    }

    @Override
    public String format() {
        return manifest.format();
    }

    @Override
    public List<Part> parts() {
        return manifest.parts();
    }

    @Override
    public synchronized ByteBuffer read(String part, int index) {
        Manifest.Extent extent = extents.get(part);
        if (extent == null || index < 0 || index >= extent.part().chunks()) {
            throw new BelayException(
                    Reason.INVALID, "the checkpoint has no chunk " + index + " of part '" + part + "'");
        }
        try {
            return ahead.read(
                    extent.first() + index,
                    extent.first() + Math.min(extent.part().chunks(), index + CHUNKS_PER_READ));
        } catch (BelayException e) {
            if (e.reason() == Reason.DAMAGED) {
                listener.damaged(e);
            }
            throw e;
        }
    }

    /** Reads everything, and so checks it. */
    public void check() {
        for (Part part : parts()) {
            for (long done = 0; done < part.length(); ) {
                done += read(part.name(), (int) (done / Part.CHUNK_BYTES)).remaining();
            }
        }
    }

    @Override
    public Tier tier() {
        return copies.used().stream().anyMatch(place -> place.tier() == Tier.DISK) ? Tier.DISK : Tier.MEMORY;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            listener.closed();
        }
    }
}
