package dev.belay.launcher.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.client.agent.Sockets;
import dev.belay.runtime.Caller;
import dev.belay.runtime.PrivateFiles;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An agent's socket. A lock beside it, which the kernel drops at any death, keeps a second agent out. */
public final class Doorway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Doorway.class);

    /** The JDK's limit on Linux. */
    private static final int MAX_PATH_BYTES = 106;

    private static final int BACKLOG = 1024;

    /** Closing any channel to a file drops all of this process's locks on it, so none may be opened twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path socket;
    private final boolean open;
    private final FileChannel lock;

    private Doorway(Path socket, boolean open, FileChannel lock) {
        this.socket = socket;
        this.open = open;
        this.lock = lock;
    }

    /** Takes the right to listen as this node. Nobody can connect yet. */
    public static Doorway reserve(Settings settings, String node) {
        boolean open = settings.isSet(Setting.AGENT_SOCKET);
        try {
            PrivateFiles.folder(settings.home());
            Path socket = Sockets.of(settings, node);
            prepare(socket, open);
            return new Doorway(socket, open, lock(socket, node));
        } catch (IOException e) {
            throw new BelayException(
                    Reason.INVALID, "cannot make the agent's socket: " + e + "; set agent.socket to another place", e);
        }
    }

    public Path socket() {
        return socket;
    }

    ServerSocketChannel listen() throws IOException {
        Files.deleteIfExists(socket);
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            server.bind(UnixDomainSocketAddress.of(socket), BACKLOG);
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString(open ? "rw-rw-rw-" : "rw-------"));
            return server;
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    @Override
    public synchronized void close() {
        if (!lock.isOpen()) {
            return;
        }
        try (lock) {
            Files.deleteIfExists(socket);
        } catch (IOException e) {
            LOG.warn("cannot remove {}: {}", socket, e.toString());
        }
        HELD.remove(socket);
    }

    private static void prepare(Path socket, boolean open) throws IOException {
        if (socket.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
            throw new IOException(socket + " is longer than the " + MAX_PATH_BYTES + " bytes of a socket's address");
        }
        Path folder = Objects.requireNonNullElse(socket.getParent(), socket);
        if (open) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
        } else {
            Path users = PrivateFiles.folder(Objects.requireNonNull(folder.getParent()));
            if (!Sockets.isPrivate(users)) {
                throw new IOException(users + " is not a folder of " + Caller.processUser() + "'s with mode 0700");
            }
            PrivateFiles.folder(folder);
        }
        if (Files.exists(socket, LinkOption.NOFOLLOW_LINKS)
                && !Files.readAttributes(socket, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                        .isOther()) {
            throw new IOException(socket + " exists and is not a socket");
        }
    }

    private static FileChannel lock(Path socket, String node) throws IOException {
        BelayException taken = new BelayException(
                Reason.OWNED,
                "an agent already runs as '" + node + "' at " + socket
                        + "; stop it, or give this one another node.name and socket");
        if (!HELD.add(socket)) {
            throw taken;
        }
        FileChannel lock = null;
        try {
            lock = FileChannel.open(
                    Path.of(socket + ".lock"),
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            if (lock.tryLock() == null || answers(socket)) {
                throw taken;
            }
            return lock;
        } catch (IOException | BelayException e) {
            if (lock != null) {
                lock.close();
            }
            HELD.remove(socket);
            throw e;
        }
    }

    /** A cleaner of old temporary files may have removed a live agent's lock. */
    private static boolean answers(Path socket) {
        try (SocketChannel probe = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            return probe.isConnected();
        } catch (IOException nobody) {
            return false;
        }
    }
}
