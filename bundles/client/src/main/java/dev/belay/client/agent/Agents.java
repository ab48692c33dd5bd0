package dev.belay.client.agent;

import dev.belay.node.Node;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds this machine's agent. */
public final class Agents {
    private Agents() {}

    /**
     * The agent at {@code agent.socket}, whoever runs it. Without that setting, one of this user's agents of this
     * home: that of {@code node.name} if it is up, or else the first by name. Empty when no agent is up.
     */
    public static Optional<Node> connect(Settings settings) {
        boolean named = settings.isSet(Setting.AGENT_SOCKET);
        for (Path socket : named ? List.of(settings.path(Setting.AGENT_SOCKET)) : candidates(settings)) {
            try {
                return Optional.of(new RemoteNode(socket, named));
            } catch (IOException e) {
                if (!(e instanceof ConnectException) && !Files.notExists(socket)) {
                    throw Session.unreachable(socket, e);
                }
            }
        }
        return Optional.empty();
    }

    private static List<Path> candidates(Settings settings) {
        Path folder = Sockets.folder(settings.home());
        List<Path> sockets = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            if (!Sockets.isPrivate(Objects.requireNonNull(folder.getParent()))) {
                return List.of();
            }
            for (Path file : files) {
                if (file.toString().endsWith(Sockets.SUFFIX)) {
                    sockets.add(file);
                }
            }
        } catch (IOException noAgentHasRun) {
            return List.of();
        }
        sockets.sort(null);
        if (settings.isSet(Setting.NODE_NAME)) {
            Path own = Sockets.of(settings, settings.text(Setting.NODE_NAME));
            if (sockets.remove(own)) {
                sockets.add(0, own);
            }
        }
        return sockets;
    }
}
