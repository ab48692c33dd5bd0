package dev.belay.zookeeper;

import dev.belay.runtime.ClusterKey;
import dev.belay.runtime.EmbeddedZooKeeper;
import dev.belay.runtime.Ids;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import dev.belay.spi.cluster.Member;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A real server, and the sessions, members and proxies that a test opens on it. */
final class Cluster implements AutoCloseable {
    static final ClusterKey KEY = new ClusterKey(Ids.randomBytes(32));

    private final Path home;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private EmbeddedZooKeeper.Server server;
    private final int port;

    Cluster(Path home) throws IOException {
        this.home = home;
        this.server = new LoopbackZooKeeper().start(home.resolve("data"), 0, KEY);
        this.port = server.port();
    }

    static ConditionFactory patiently() {
        return Awaitility.await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
    }

    int port() {
        return port;
    }

    void stopServer() {
        server.close();
    }

    void startServer() throws IOException {
        server = new LoopbackZooKeeper().start(home.resolve("data"), port, KEY);
    }

    Proxy proxy() throws IOException {
        Proxy proxy = new Proxy(port);
        opened.addLast(proxy);
        return proxy;
    }

    Session session() {
        return session(Member.Role.AGENT, KEY, Map.of());
    }

    Session session(int through, String timeout) {
        return session(
                Member.Role.AGENT,
                KEY,
                Map.of(Setting.ZOOKEEPER_CONNECT, "127.0.0.1:" + through, Setting.DETECTION_TIMEOUT, timeout));
    }

    Session session(Member.Role role, ClusterKey key, Map<Setting, String> changes) {
        Settings settings = Settings.load(home, Map.of()).with(Setting.ZOOKEEPER_CONNECT, "127.0.0.1:" + port);
        for (Map.Entry<Setting, String> change : changes.entrySet()) {
            settings = settings.with(change.getKey(), change.getValue());
        }
        Session session = new Session(
                new NodeContext(settings, new Member("secret-name", Ids.random(), role, "rack/host", Map.of()), key));
        opened.push(session::close);
        return session;
    }

    ZooKeeperMembership join(Session session) {
        ZooKeeperMembership membership = new ZooKeeperMembership(session);
        opened.push(membership::close);
        return membership;
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
        server.close();
    }
}
