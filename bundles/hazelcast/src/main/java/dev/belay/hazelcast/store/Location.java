package dev.belay.hazelcast.store;

import dev.belay.hazelcast.grid.Message;
import java.io.IOException;

/** A holder that takes commands: this node's, or another member's. */
@FunctionalInterface
interface Location {
    /** The request's buffers are in use until the answer has come. */
    Pending send(Message request) throws IOException;

    /** An answer to come. */
    record Pending(Answer answer, Runnable cancel) {}

    @FunctionalInterface
    interface Answer {
        Message await() throws IOException;
    }

    default Message ask(Message request) throws IOException {
        return send(request).answer().await();
    }
}
