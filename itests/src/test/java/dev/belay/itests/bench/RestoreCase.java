package dev.belay.itests.bench;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** A restore from a partner on a node that never ran the job, against the same bytes over a bare socket. */
public final class RestoreCase implements Case {
    /** The baseline's sender: it connects to the loopback port given, and sends the state for each byte it gets. */
    public static void main(String[] arguments) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(State.BYTES);
        bytes.asDoubleBuffer().put(new State().cells);
        try (SocketChannel channel =
                SocketChannel.open(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])))) {
            while (channel.read(ByteBuffer.allocate(1)) > 0) {
                channel.write(bytes.clear());
            }
        }
    }

    @Override
    public Figures run(Bench bench) throws Exception {
        bench.grid(3);
        Stored stored = new Stored(bench, "restore", 0);
        ByteBuffer received = ByteBuffer.allocateDirect(State.BYTES);
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0))) {
            bench.box.startJava(
                    RestoreCase.class, Integer.toString(server.socket().getLocalPort()));
            try (SocketChannel sender = server.accept()) {
                return bench.interleave(
                        "ms",
                        3,
                        stored::restoreMillis,
                        () -> Bench.millis(() -> {
                            sender.write(ByteBuffer.allocate(1));
                            for (received.clear(); received.hasRemaining(); ) {
                                if (sender.read(received) < 0) {
                                    throw new IOException("the sender ended");
                                }
                            }
                        }));
            }
        }
    }
}
