package dev.belay.replay;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.runtime.Threads;
import dev.belay.spi.Durations;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a replay on a thread of its own and names the plug-in that throws or hangs in it. A node would set such a policy
 * aside, but a replay that did so would report the default's waste under another name.
 */
public final class Watchdog {
    private final Duration limit;
    private final AtomicLong calls = new AtomicLong();
    private final AtomicReference<@Nullable Contestant<?>> calling = new AtomicReference<>();

    public Watchdog(Duration limit) {
        this.limit = limit;
    }

    /** On the replay's thread. */
    public <T, R> R call(Contestant<T> contestant, Function<T, R> question) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
        calls.setOpaque(calls.getPlain() + 1);
        calling.setOpaque(contestant);
        try {
            return question.apply(contestant.instance());
        } catch (RuntimeException | Error e) {
            boolean explained = e instanceof IllegalArgumentException || e instanceof IllegalStateException;
            throw new BelayException(
                    Reason.INVALID,
                    "policy '" + contestant.spec() + "' failed: "
                            + (explained && e.getMessage() != null ? e.getMessage() : e),
                    e);
        } finally {
            calling.setOpaque(null);
        }
    }

    public <R> R run(Callable<R> replay) {
        FutureTask<R> task = new FutureTask<>(replay);
        Threads.named("replay").newThread(task).start();
        try {
            while (true) {
                long before = calls.get();
                try {
                    return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
                } catch (TimeoutException e) {
                    Contestant<?> stuck = calling.get();
                    if (stuck != null && calls.get() == before) {
                        throw new BelayException(
                                Reason.INVALID,
                                "policy '" + stuck.spec() + "' gave no answer in " + Durations.format(limit)
                                        + "; a policy must not wait or loop",
                                e);
                    }
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the replay was interrupted", e);
        } finally {
            task.cancel(true);
        }
    }
}
