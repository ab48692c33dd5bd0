package dev.belay.client.snapshot;

import dev.belay.node.Part;
import dev.belay.runtime.Sizes;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Hands out direct buffers of one chunk each, with their pages touched. One that is given back serves the next job,
 * unless the collector frees it first.
 */
public final class Slots {
    /** How much may be taken on one look at the limits, so that a slowly growing state seldom pays for a look. */
    private static final long ALLOWANCE = 4L << 20;

    private final LongSupplier headroom;
    private final Deque<WeakReference<ByteBuffer>> returned = new ArrayDeque<>();
    private final AtomicLong promised = new AtomicLong();
    private final AtomicLong allowance = new AtomicLong();

    public Slots(LongSupplier headroom) {
        this.headroom = headroom;
    }

    /** Adds slots until {@code spare} has {@code count}, or throws {@link NoRoomException}. */
    void fill(Deque<ByteBuffer> spare, int count) {
        reuse(spare, count);
        long missing = (long) (count - spare.size()) * Part.CHUNK_BYTES;
        if (missing <= 0) {
            return;
        }
        long wanted = promised.addAndGet(missing);
        try {
            if (allowance.addAndGet(-missing) < 0) {
                long left = headroom.getAsLong();
                allowance.set(Math.max(0, Math.min(ALLOWANCE, left - wanted)));
                if (left < wanted) {
                    throw new NoRoomException("a copy needs " + Sizes.format(missing)
                            + " more, and the limits on direct memory, the cgroup and the machine leave "
                            + Sizes.format(Math.max(0, left - wanted + missing)));
                }
            }
            for (; missing > 0; missing -= Part.CHUNK_BYTES) {
                spare.add(ByteBuffer.allocateDirect(Part.CHUNK_BYTES));
                promised.addAndGet(-Part.CHUNK_BYTES);
            }
        } catch (OutOfMemoryError e) {
            throw new NoRoomException(String.valueOf(e.getMessage()));
        } finally {
            promised.addAndGet(-missing);
        }
    }

    synchronized void giveBack(Deque<ByteBuffer> spare) {
        while (!spare.isEmpty()) {
            returned.add(new WeakReference<>(spare.remove()));
        }
    }

    private synchronized void reuse(Deque<ByteBuffer> spare, int count) {
        while (spare.size() < count && !returned.isEmpty()) {
            ByteBuffer slot = returned.remove().get();
            if (slot != null) {
                spare.add(slot);
            }
        }
    }
}
