package dev.belay.hazelcast.holder;

import dev.belay.spi.store.CheckpointStore;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One allocation off the heap, in pages. */
final class Slab {
    /** A full chunk is a whole number of pages, and a small one wastes less than one. */
    static final int PAGE_BYTES = 272;

    static final int PAGES = 64 * CheckpointStore.MAX_CHUNK_BYTES / PAGE_BYTES;
    static final int BYTES = PAGES * PAGE_BYTES;

    private static final Logger LOG = LoggerFactory.getLogger(Slab.class);

    final ByteBuffer memory = ByteBuffer.allocateDirect(BYTES);
    final BitSet used = new BitSet(PAGES);

    /** Frees the memory now, since an idle JVM may never collect the buffer. Nothing may touch it afterwards. */
    void release() {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance.get(null), memory);
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.debug("a slab is left to the garbage collector", e);
        }
    }
}
