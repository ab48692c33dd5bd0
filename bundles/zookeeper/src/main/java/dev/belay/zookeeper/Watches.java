package dev.belay.zookeeper;

import dev.belay.node.Event;
import dev.belay.spi.cluster.Subscription;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One persistent watch for each path that anyone listens to, set again after each reconnection. */
final class Watches implements Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);

    private final Supplier<Optional<ZooKeeper>> client;
    private final Map<String, List<Consumer<String>>> listeners = new ConcurrentHashMap<>();

    Watches(Supplier<Optional<ZooKeeper>> client) {
        this.client = client;
    }

    /**
     * Tells {@code listener} the path of each znode that changes, at or below {@code path}. After a gap in which
     * anything could have changed, it is told {@code path} itself.
     */
    synchronized Subscription add(String path, Consumer<String> listener) {
        listeners.computeIfAbsent(path, any -> new CopyOnWriteArrayList<>()).add(listener);
        set(path);
        return () -> remove(path, listener);
    }

    synchronized void renew(boolean connected) {
        if (connected) {
            listeners.keySet().forEach(this::set);
        }
    }

    @Override
    public void process(WatchedEvent event) {
        String changed = event.getPath();
        if (changed != null && event.getType() != Event.EventType.PersistentWatchRemoved) {
            for (String path = changed; !path.isEmpty(); path = path.substring(0, path.lastIndexOf('/'))) {
                tell(path, changed);
            }
        }
    }

    private void set(String path) {
        client.get()
                .ifPresent(zooKeeper -> zooKeeper.addWatch(
                        path,
                        this,
                        AddWatchMode.PERSISTENT_RECURSIVE,
                        (code, same, context) -> tell(path, path),
                        null));
    }

    private synchronized void remove(String path, Consumer<String> listener) {
        List<Consumer<String>> left = listeners.get(path);
        if (left != null && left.remove(listener) && left.isEmpty()) {
            listeners.remove(path);
            client.get()
                    .ifPresent(zooKeeper ->
                            zooKeeper.removeAllWatches(path, WatcherType.Any, true, (code, same, context) -> {}, null));
        }
    }

    private void tell(String path, String changed) {
        for (Consumer<String> listener : listeners.getOrDefault(path, List.of())) {
            try {
                listener.accept(changed);
            } catch (RuntimeException e) {
                LOG.warn("a watcher of {} failed", path, e);
            }
        }
    }
}
