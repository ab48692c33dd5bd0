package dev.belay.core.upkeep;

import dev.belay.api.BelayException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Background work that runs once after each request, never twice at a time; requests that pile up count as one. */
public final class Chore {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

    private final AtomicInteger requests = new AtomicInteger();
    private final Executor executor;
    private final Runnable work;

    public Chore(Executor executor, Runnable work) {
        this.executor = executor;
        this.work = work;
    }

    public void request() {
        try {
            if (requests.getAndIncrement() == 0) {
                executor.execute(this::run);
            }
        } catch (RejectedExecutionException | OutOfMemoryError e) {
            requests.set(0);
            LOG.debug("the node is stopping, or cannot start a thread", e);
        }
    }

    private void run() {
        int served;
        do {
            served = requests.get();
            try {
                work.run();
            } catch (BelayException | RejectedExecutionException e) {
                LOG.debug("background work is put off: {}", e.getMessage());
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.warn("background work failed", e);
            }
        } while (requests.addAndGet(-served) > 0);
    }
}
