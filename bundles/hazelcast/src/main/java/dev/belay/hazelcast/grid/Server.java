package dev.belay.hazelcast.grid;

import java.io.IOException;

/** Answers other members' commands, on the thread that reads the connections. A command may arrive twice. */
@FunctionalInterface
public interface Server {
    /**
     * The request's chunks are reused after the call, and the answer's once they are sent.
     *
     * @throws IOException to refuse; the caller is told its message
     */
    Message answer(Message request) throws IOException;
}
