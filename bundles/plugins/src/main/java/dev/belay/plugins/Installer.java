package dev.belay.plugins;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the running plug-ins those of the folder and the catalog. A new jar is started, tried and admitted before the
 * one that it replaces is stopped, and a jar that is refused displaces nothing.
 */
final class Installer {
    private static final Logger LOG = LoggerFactory.getLogger(Installer.class);

    /** How long a file may be incomplete before that is worth an event. */
    private static final Duration COPY_TIME = Duration.ofSeconds(2);

    /** A plug-in that serves. */
    record Running(Jar jar, Bundle bundle) {}

    /** A jar that does not, and why. */
    record Refused(String source, String bundle, String reason) {}

    private final Folder folder;
    private final Loader loader;
    private final Guard guard;
    private final BiConsumer<String, String> news;
    private final Map<String, Running> running = new HashMap<>();
    private final Map<String, Refused> refused = new HashMap<>();
    private final Map<Refused, Instant> incomplete = new HashMap<>();
    private List<Jar> cluster = List.of();
    private boolean policiesServed;

    /** {@code news} takes an event's kind and message. */
    Installer(Folder folder, Loader loader, Guard guard, BiConsumer<String, String> news) {
        this.folder = folder;
        this.loader = loader;
        this.guard = guard;
        this.news = news;
    }

    /** A fault index needs the policies, so it cannot start while they are still being activated. */
    synchronized void policiesServed() {
        policiesServed = true;
    }

    synchronized List<Running> running() {
        return List.copyOf(running.values());
    }

    synchronized List<Refused> refused() {
        return Stream.concat(refused.values().stream(), incomplete.keySet().stream())
                .toList();
    }

    /** Starts and stops a jar, to learn whether it would be refused. */
    synchronized void rehearse(String bundle, byte[] jar) {
        loader.stop(loader.start(bundle, jar));
    }

    /** Takes up the catalog. A choice follows the jars, since it may name one of their policies. */
    synchronized void follow(Catalog catalog) {
        Catalog.State state = catalog.read();
        cluster = state.jars().stream().map(catalog::offer).toList();
        reconcile();
        guard.choose(state.chosen());
    }

    synchronized void reconcile() {
        Folder.Contents files;
        try {
            files = folder.scan();
        } catch (IOException e) {
            LOG.debug("cannot list the plug-in folder", e);
            files = new Folder.Contents(
                    running.values().stream()
                            .map(Running::jar)
                            .filter(jar -> !jar.source().equals(Jar.CLUSTER))
                            .toList(),
                    Map.of());
        }
        noteIncomplete(files.problems());
        List<Jar> offers = Stream.concat(files.jars().stream(), cluster.stream())
                .filter(jar -> policiesServed || !jar.bundle().equals(Loader.FAULT_INDEX))
                .sorted(Comparator.comparing(Jar::arrived)
                        .thenComparing(Jar::id)
                        .reversed())
                .toList();
        refused.keySet().retainAll(offers.stream().map(Jar::id).toList());
        Map<String, Jar> wanted = new HashMap<>();
        for (Jar offer : offers) {
            if (!wanted.containsKey(offer.bundle()) && (keeps(offer) || (!shields(offer, files) && serve(offer)))) {
                wanted.put(offer.bundle(), offer);
            }
        }
        for (Running old : running()) {
            if (!wanted.containsKey(old.jar().bundle()) && !overwrittenBadly(old.jar(), files)) {
                running.remove(old.jar().bundle());
                loader.settleFaultIndex(running.values().stream().map(Running::bundle));
                loader.stop(old.bundle());
            }
        }
        loader.settleFaultIndex(running.values().stream().map(Running::bundle));
    }

    private boolean keeps(Jar offer) {
        Running current = running.get(offer.bundle());
        return current != null && current.jar().id().equals(offer.id());
    }

    /** Whether a newer jar than this one runs, and is to stay though its source now holds something unusable. */
    private boolean shields(Jar offer, Folder.Contents files) {
        Running current = running.get(offer.bundle());
        return current != null
                && current.jar().arrived().isAfter(offer.arrived())
                && overwrittenBadly(current.jar(), files);
    }

    private boolean overwrittenBadly(Jar jar, Folder.Contents files) {
        return files.problems().containsKey(jar.source())
                || refused.values().stream()
                        .anyMatch(bad -> bad.source().equals(jar.source())
                                && (!jar.source().equals(Jar.CLUSTER)
                                        || bad.bundle().equals(jar.bundle())));
    }

    private boolean serve(Jar offer) {
        if (refused.containsKey(offer.id())) {
            return false;
        }
        try {
            Bundle bundle = loader.start(offer.bundle(), offer.content().get());
            guard.admit(bundle.getBundleId());
            Running old = running.put(offer.bundle(), new Running(offer, bundle));
            if (old != null) {
                loader.stop(old.bundle());
            }
            return true;
        } catch (BelayException e) {
            if (e.reason() == Reason.UNREACHABLE) {
                throw e;
            }
            Refused bad = new Refused(offer.source(), offer.bundle(), e.getMessage());
            refused.put(offer.id(), bad);
            announce(bad);
            return false;
        }
    }

    private void noteIncomplete(Map<String, String> problems) {
        Instant now = Instant.now();
        List<Refused> present = problems.entrySet().stream()
                .map(problem -> new Refused(problem.getKey(), "", problem.getValue()))
                .toList();
        incomplete.keySet().retainAll(present);
        for (Refused bad : present) {
            if (incomplete.computeIfAbsent(bad, key -> now.plus(COPY_TIME)).isBefore(now)) {
                incomplete.put(bad, Instant.MAX);
                announce(bad);
            }
        }
    }

    private void announce(Refused bad) {
        String jar = bad.source().equals(Jar.CLUSTER) ? "bundle " + bad.bundle() : bad.source();
        news.accept("plugin-refused", jar + " is refused: " + bad.reason());
    }

    /** Leaves no plug-in behind for the next installer to find. */
    synchronized void stopAll() {
        running.values().forEach(plugin -> loader.stop(plugin.bundle()));
        running.clear();
    }
}
