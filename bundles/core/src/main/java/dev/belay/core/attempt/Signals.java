package dev.belay.core.attempt;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.node.Signal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** What an attempt has yet to be told. It stays small however long nobody listens. */
final class Signals {
    private static final int MAX_WAITING = 64;

    private final Deque<Signal> waiting = new ArrayDeque<>();
    private final Runnable answered;
    private boolean pinged;
    private boolean closed;

    /** @param answered told when the attempt comes back after a {@link Signal.Ping}; it must not block */
    Signals(Runnable answered) {
        this.answered = answered;
    }

    /** A newer signal replaces one of its kind, but for notices. */
    synchronized void send(Signal signal) {
        if (!(signal instanceof Signal.Notice)) {
            waiting.removeIf(signal.getClass()::isInstance);
        } else if (waiting.size() >= MAX_WAITING) {
            return;
        }
        waiting.add(signal);
        notifyAll();
    }

    synchronized Optional<Signal> await(Duration timeout) {
        if (pinged) {
            answered.run();
        }
        long left = TimeUnit.NANOSECONDS.convert(timeout);
        try {
            while (waiting.isEmpty() && left > 0 && !closed) {
                long before = System.nanoTime();
                TimeUnit.NANOSECONDS.timedWait(this, left);
                left -= System.nanoTime() - before;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Signal next = waiting.poll();
        pinged = next instanceof Signal.Ping;
        if (next == null && closed) {
            throw new BelayException(Reason.UNREACHABLE, "the attempt's lease is closed");
        }
        return Optional.ofNullable(next);
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
