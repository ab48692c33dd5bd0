package dev.belay.cli.local;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.cli.shared.Home;
import dev.belay.launcher.Container;
import dev.belay.runtime.ClusterKey;
import dev.belay.runtime.EmbeddedZooKeeper;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The local grid's ZooKeeper process. */
@Command(name = "zookeeper", hidden = true)
final class ZooKeeperCommand implements Callable<Integer> {
    private static final String LISTENING = "belay: ZooKeeper listens on 127.0.0.1:";
    private static final Pattern PORT = Pattern.compile(Pattern.quote(LISTENING) + "(\\d+)\n");

    @Parameters
    private int port;

    /** The port that a log of this command names. */
    static Optional<Integer> port(String log) {
        return PORT.matcher(log)
                .results()
                .map(line -> Integer.parseInt(line.group(1)))
                .findFirst();
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Settings settings = Home.settings();
        ClusterKey key = ClusterKey.loadOrGenerate(settings.path(Setting.KEY_FILE));
        AtomicBoolean asked = new AtomicBoolean();
        Container container = Container.start(List.of("zookeeper"), List.of());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            asked.set(true);
            container.close();
        }));
        // Every acknowledged write is on disk, so the server needs no more orderly end than the process's.
        EmbeddedZooKeeper.Server server = container
                .services(EmbeddedZooKeeper.class)
                .get(0)
                .instance()
                .start(settings.home().resolve("local/zookeeper"), port, key);
        System.err.println(LISTENING + server.port());
        server.awaitStop();
        if (!asked.get()) {
            throw new BelayException(
                    Reason.INVALID, "ZooKeeper failed; if its disk is full, free some space, then run belay local up");
        }
        return 0;
    }
}
