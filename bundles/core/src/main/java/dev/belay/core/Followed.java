package dev.belay.core;

import dev.belay.spi.cluster.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The instances of a service that is replaced by starting the new one before the old one stops. */
final class Followed<T> {
    private record Instance<T>(T service, Subscription watch) {}

    private final List<Instance<T>> newestFirst = new CopyOnWriteArrayList<>();

    void add(T service, Subscription watch) {
        newestFirst.add(0, new Instance<>(service, watch));
    }

    void remove(T service) {
        List<Instance<T>> gone = newestFirst.stream()
                .filter(instance -> instance.service().equals(service))
                .toList();
        newestFirst.removeAll(gone);
        gone.forEach(instance -> instance.watch().close());
    }

    Optional<T> newest() {
        return newestFirst.stream().findFirst().map(Instance::service);
    }
}
