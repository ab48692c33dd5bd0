package dev.belay.cli.local;

import com.sun.management.OperatingSystemMXBean;
import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.cli.local.GridState.Slot;
import dev.belay.client.agent.Agents;
import dev.belay.client.agent.Sockets;
import dev.belay.node.Faults;
import dev.belay.node.Node;
import dev.belay.node.ProcessId;
import dev.belay.runtime.Folders;
import dev.belay.runtime.Invocation;
import dev.belay.runtime.PrivateFiles;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The grid of one home. While it is open, no other command changes that grid. */
public final class LocalGrid implements AutoCloseable {
    private static final Duration STOP_LIMIT = Duration.ofMinutes(5);

    /** A node as {@code belay local} reports it. */
    public record Status(String name, boolean up, OptionalLong pid, List<String> labels, Path log) {}

    private final Path home;
    private final Map<String, String> environment;
    private final Path folder;
    private final Path stateFile;
    private final FileChannel lock;
    private GridState state = GridState.DOWN;

    /** The grid's processes get {@code environment}, and so do their jobs. */
    public LocalGrid(Path home, Map<String, String> environment) throws IOException {
        if (ProcessId.current().scope().isEmpty()) {
            throw new BelayException(Reason.INVALID, "a local grid needs Linux");
        }
        this.home = home.toAbsolutePath();
        this.environment = environment;
        this.folder = PrivateFiles.folder(this.home.resolve("local"));
        this.stateFile = folder.resolve("state.json");
        this.lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            lock.lock();
            state = GridState.read(stateFile);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    public Settings settings() {
        return Settings.load(home, environment);
    }

    public List<Status> status() {
        return state.nodes().stream()
                .map(node -> new Status(
                        node.name(),
                        node.up(),
                        node.up()
                                ? OptionalLong.of(
                                        Objects.requireNonNull(node.process()).pid())
                                : OptionalLong.empty(),
                        node.labels(),
                        folder.resolve(node.name() + ".log")))
                .toList();
    }

    /**
     * Starts those of these nodes that are down, and ZooKeeper if it is. Returns when each has a partner, or stops
     * again what it started.
     *
     * @param labels by node; one that is left out keeps those that it has
     */
    public void up(List<String> names, Map<String, List<String>> labels) throws IOException {
        checkSettings();
        List<Slot> missing = new ArrayList<>();
        for (String name : names) {
            Slot known = state.node(name).orElse(new Slot(name, List.of(), null));
            List<String> wanted = labels.getOrDefault(name, known.labels());
            if (!known.up()) {
                missing.add(new Slot(name, wanted, null));
            } else if (!wanted.equals(known.labels())) {
                throw new BelayException(Reason.INVALID, name + " is up with other labels; run belay local down first");
            }
        }
        boolean wasDown = state.running().isEmpty();
        List<Daemon> started = new ArrayList<>();
        try {
            startZooKeeper();
            int count = state.running().size() + missing.size();
            for (Slot node : missing) {
                Daemon agent =
                        Daemon.start(node.name(), folder, variables -> describe(node, count, variables), "agent");
                started.add(agent);
                save(state.with(new Slot(node.name(), node.labels(), agent.process())));
            }
            started.forEach(agent -> agent.await(
                    "become ready",
                    () -> Files.exists(Sockets.of(settings(), agent.name()))
                            && agent.written().contains(" is ready")));
            if (!started.isEmpty() && count > 1) {
                started.forEach(this::awaitPartner);
            }
        } catch (BelayException e) {
            Processes.stop(started.stream().map(Daemon::process).toList(), STOP_LIMIT);
            if (wasDown) {
                down();
            }
            throw e;
        }
    }

    /** Stops the agents, which flush their jobs, and then ZooKeeper. False if an agent had to be killed. */
    public boolean down() throws IOException {
        boolean orderly =
                Processes.stop(state.running().stream().map(Slot::process).toList(), STOP_LIMIT);
        Processes.stop(Stream.ofNullable(state.zooKeeper()).toList(), STOP_LIMIT);
        Files.deleteIfExists(home.resolve(Settings.LOCAL_GRID));
        Files.deleteIfExists(stateFile);
        state = GridState.DOWN;
        return orderly;
    }

    /** Does to a node what a machine's failure would: its process, its jobs and their folders are gone. */
    public void kill(String name) throws IOException {
        Slot node = require(name);
        if (!node.up()) {
            throw new BelayException(
                    Reason.INVALID, name + " is down already; 'belay local start " + name + "' starts it");
        }
        Processes.killTree(Objects.requireNonNull(node.process()));
        Folders.deleteTree(folder.resolve(name));
    }

    public void start(String name) throws IOException {
        up(List.of(require(name).name()), Map.of());
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private Slot require(String name) {
        return state.node(name)
                .orElseThrow(() -> new BelayException(
                        Reason.NOT_FOUND,
                        state.nodes().isEmpty()
                                ? "no local grid is up; start one with belay local up"
                                : "the local grid has no node '" + name + "'; it has "
                                        + state.nodes().stream().map(Slot::name).collect(Collectors.joining(", "))));
    }

    private void checkSettings() throws IOException {
        if (state.running().isEmpty() && !Processes.alive(state.zooKeeper())) {
            Files.deleteIfExists(home.resolve(Settings.LOCAL_GRID));
            for (Setting setting : List.of(Setting.ZOOKEEPER_CONNECT, Setting.ZOOKEEPER_CONFIG, Setting.AGENT_SOCKET)) {
                if (settings().isSet(setting)) {
                    throw new BelayException(
                            Reason.INVALID,
                            "this home sets " + setting.key()
                                    + ", which a local grid chooses itself; unset it, or use another BELAY_HOME");
                }
            }
            Agents.connect(settings()).ifPresent(agent -> {
                agent.close();
                throw new BelayException(
                        Reason.OWNED, "an agent of this home is running; stop it, or use another BELAY_HOME");
            });
        }
    }

    private void startZooKeeper() throws IOException {
        if (!Processes.alive(state.zooKeeper()) || state.port() == 0) {
            Processes.stop(Stream.ofNullable(state.zooKeeper()).toList(), STOP_LIMIT);
            // Nodes that outlived ZooKeeper are waiting for it at its old port.
            int port = state.running().isEmpty() ? 0 : state.port();
            Daemon server =
                    Daemon.start("zookeeper", folder, this::inherit, "local", "zookeeper", Integer.toString(port));
            save(state.withZooKeeper(port, server.process()));
            server.await("start", () -> ZooKeeperCommand.port(server.written()).isPresent());
            save(state.withZooKeeper(ZooKeeperCommand.port(server.written()).orElseThrow(), server.process()));
        }
        GridState.replace(
                home.resolve(Settings.LOCAL_GRID),
                Setting.ZOOKEEPER_CONNECT.key() + "=127.0.0.1:" + state.port() + "\n");
    }

    private void inherit(Map<String, String> variables) {
        variables.clear();
        variables.putAll(environment);
        Invocation.restoreLocale(variables);
        variables.put("BELAY_HOME", home.toString());
    }

    private void describe(Slot node, int nodes, Map<String, String> variables) {
        inherit(variables);
        List.of(Setting.NODE_NAME, Setting.NODE_ALIASES, Setting.NODE_DOMAIN)
                .forEach(setting -> variables.put(setting.variable(), node.name()));
        variables.put(Setting.NODE_ADDRESS.variable(), "127.0.0.1");
        variables.put(Setting.NODE_PORT.variable(), "0");
        variables.put(Setting.GRID_DIR.variable(), folder.resolve(node.name()).toString());
        variables.put(
                Setting.NODE_LABELS.variable(),
                Stream.concat(settings().list(Setting.NODE_LABELS).stream(), node.labels().stream())
                        .collect(Collectors.joining(",")));
        if (!settings().isSet(Setting.MEMORY_BUDGET)) {
            // Together they lend the third of this machine that one node would.
            long machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
            variables.put(Setting.MEMORY_BUDGET.variable(), Long.toString(machine / 3 / nodes));
        }
    }

    private void awaitPartner(Daemon agent) {
        Set<String> running = state.running().stream().map(Slot::name).collect(Collectors.toSet());
        try (Node node = Agents.connect(settings().with(Setting.NODE_NAME, agent.name()))
                .orElseThrow(
                        () -> new BelayException(Reason.UNREACHABLE, agent.name() + " stopped; see " + agent.log()))) {
            Faults index = node.service(Faults.class);
            agent.await("find a partner", () -> {
                List<Faults.NodeInfo> nodes = index.nodes();
                return nodes.stream()
                                .filter(info -> running.contains(info.name())
                                        && !info.partners().isEmpty()
                                        && running.containsAll(info.partners()))
                                .count()
                        == running.size();
            });
        }
    }

    private void save(GridState changed) throws IOException {
        state = changed;
        changed.write(stateFile);
    }
}
