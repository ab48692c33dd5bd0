package dev.belay.zookeeper;

import dev.belay.runtime.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Stands between clients and a server on loopback, and loses what it is told to. */
final class Proxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("proxy"));
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile boolean droppingReplies;
    private volatile boolean refusing;

    Proxy(int serverPort) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                if (refusing) {
                    client.close();
                    continue;
                }
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                sockets.addAll(List.of(client, server));
                threads.submit(() -> pump(client, server, () -> false));
                threads.submit(() -> pump(server, client, () -> droppingReplies));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    void dropReplies() {
        droppingReplies = true;
    }

    void cut() throws IOException {
        refusing = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    void heal() {
        droppingReplies = false;
        refusing = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdownNow();
    }

    private static boolean pump(Socket from, Socket to, BooleanSupplier dropping) throws IOException {
        try (from;
                to) {
            byte[] bytes = new byte[8192];
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
                if (!dropping.getAsBoolean()) {
                    to.getOutputStream().write(bytes, 0, count);
                }
            }
        }
        return true;
    }
}
