package dev.belay.wrap;

import dev.belay.client.transfer.Signals;
import dev.belay.wrap.process.StopSignal;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What other threads want of a run: the node's signals and the process's. The run's own thread acts on them. */
final class Requests implements Signals.Listener {
    private static final long ECHO_NANOS = 200_000_000;

    final AtomicBoolean due = new AtomicBoolean();
    final AtomicBoolean resend = new AtomicBoolean();
    final AtomicBoolean pause = new AtomicBoolean();

    final Queue<StopSignal> stops = new ConcurrentLinkedQueue<>();

    /** The names of other signals to pass on. */
    final Queue<String> signals = new ConcurrentLinkedQueue<>();

    private final Consumer<String> say;
    private volatile @Nullable StopSignal stop;
    private volatile @Nullable String superseded;
    private volatile boolean nodeStopping;
    private long stoppedAt;

    Requests(Consumer<String> say) {
        this.say = say;
    }

    synchronized void stop(StopSignal signal) {
        long now = System.nanoTime();
        // timeout(1) and schedulers reach a process by two ways at once, and a second signal hurries many programs.
        if (signal != stop || now - stoppedAt > ECHO_NANOS) {
            stop = signal;
            stoppedAt = now;
            stops.add(signal);
        }
    }

    /** The last signal that asked the run to end. */
    Optional<StopSignal> stopped() {
        return Optional.ofNullable(stop);
    }

    boolean nodeStopping() {
        return nodeStopping;
    }

    /** Why the attempt no longer owns the job. */
    Optional<String> lost() {
        return Optional.ofNullable(superseded);
    }

    /** Waits that long at most for a reason to end; true if there is one. */
    boolean awaitEnd(Duration time) {
        long deadline = System.nanoTime() + time.toNanos();
        while (stop == null && superseded == null && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        return stop != null || superseded != null;
    }

    @Override
    public void due() {
        due.set(true);
    }

    @Override
    public void resend() {
        resend.set(true);
    }

    @Override
    public synchronized void suspend() {
        nodeStopping = true;
        if (stop == null) {
            say.accept("the node is stopping, so the program is asked to stop");
            stop(StopSignal.TERM);
        }
    }

    @Override
    public void superseded(String message) {
        superseded = message;
    }

    @Override
    public void notice(String message) {
        say.accept(message);
    }
}
