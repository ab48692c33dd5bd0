package dev.belay.client.snapshot;

import dev.belay.node.Part;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a long copy over a few threads, since one core cannot fill the memory bus. The caller works too, and each
 * takes a few chunks at a time, so a helper that gets no CPU costs nothing.
 */
final class Crew {
    private static final int HELPERS = Math.min(3, Runtime.getRuntime().availableProcessors() - 1);
    private static final int STRIDE = 8;

    private final int chunks;
    private final ObjIntConsumer<ByteBuffer> work;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger done = new AtomicInteger();
    private volatile @Nullable Throwable failure;

    private Crew(int chunks, ObjIntConsumer<ByteBuffer> work) {
        this.chunks = chunks;
        this.work = work;
    }

    /** Calls {@code work} once for each chunk, with the thread's own scratch buffer, and returns when all are done. */
    static void forEach(int chunks, Executor threads, ByteBuffer scratch, ObjIntConsumer<ByteBuffer> work) {
        Crew crew = new Crew(chunks, work);
        for (int helper = 0; helper < Math.min(HELPERS, chunks / (4 * STRIDE)); helper++) {
            try {
                threads.execute(() -> crew.share(ByteBuffer.allocate(Part.CHUNK_BYTES)));
            } catch (RejectedExecutionException | OutOfMemoryError noThread) {
                break;
            }
        }
        crew.share(scratch);
        while (crew.done.get() < chunks) {
            LockSupport.parkNanos(10_000);
        }
        if (crew.failure != null) {
            throw new IllegalStateException("cannot copy the state: " + crew.failure, crew.failure);
        }
    }

    private void share(ByteBuffer scratch) {
        for (int first = next.getAndAdd(STRIDE); first < chunks; first = next.getAndAdd(STRIDE)) {
            try {
                for (int chunk = first; chunk < Math.min(chunks, first + STRIDE); chunk++) {
                    work.accept(scratch, chunk);
                }
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            done.addAndGet(Math.min(STRIDE, chunks - first));
        }
    }
}
