package dev.belay.hazelcast.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.cluster.Address;
import com.hazelcast.internal.server.ServerConnection;
import com.hazelcast.internal.server.ServerConnectionManager;
import dev.belay.spi.Durations;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way. A failure says nothing about whether it ran. The thread that waits sends it again when its
 * connection closes, as all do while groups merge, so it may also run twice. One thread uses a call.
 */
public final class Call {
    private static final long CHECK_MILLIS = 20;
    private static final long PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final ServerConnectionManager connections;
    private final Address address;
    private final String callee;
    private final Frame request;
    private final CompletableFuture<Envelope> answer;
    private final Duration timeout;
    private @Nullable ServerConnection connection;

    Call(
            ServerConnectionManager connections,
            Address address,
            String name,
            Frame request,
            CompletableFuture<Envelope> answer,
            Duration timeout) {
        this.connections = connections;
        this.address = address;
        this.callee = "node '" + name + "' at " + address.getHost() + ":" + address.getPort();
        this.request = request;
        this.answer = answer;
        this.timeout = timeout;
    }

    /** Fails soon if the callee's process is gone, and after the timeout if it is silent. */
    public Message await() throws IOException {
        try {
            Envelope reply = reply();
            if (reply.kind() == Envelope.REFUSAL) {
                throw new IOException(
                        callee + " refused: " + new String(reply.message().header(), UTF_8));
            }
            return reply.message();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for " + callee);
        } finally {
            cancel();
        }
    }

    /** Stops waiting. The request may still be sent, so its buffers must not be reused. */
    public void cancel() {
        answer.cancel(false);
    }

    /** Sends the request unless it is on a live connection already; false if there is no connection yet. */
    boolean send() {
        if (connection != null && connection.isAlive()) {
            return true;
        }
        ServerConnection fresh = connections.getOrConnect(address, true);
        connection = fresh != null && fresh.write(request) ? fresh : null;
        return connection != null;
    }

    private Envelope reply() throws IOException, InterruptedException {
        long start = System.nanoTime();
        long probed = start;
        while (!answer.isDone()) {
            long now = System.nanoTime();
            if (now - start > timeout.toNanos()) {
                throw silent();
            }
            if (!send() && now - probed > PROBE_NANOS) {
                if (Addresses.refuses(address)) {
                    throw new IOException(
                            callee
                                    + " refuses connections: it has stopped, or its node.address is not one that this node can reach");
                }
                probed = System.nanoTime();
            }
            try {
                return answer.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException | ExecutionException e) {
                // Look at the connection and the clock again.
            }
        }
        return answer.join();
    }

    private IOException silent() {
        if (connection != null) {
            // Frees whatever is queued on it.
            connection.close("no answer", null);
        }
        return new IOException(callee + " did not answer within " + Durations.format(timeout));
    }
}
