package dev.belay.plugins;

import dev.belay.spi.PolicySpec;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/** Hands the guard each service of one kind that has a name. None is activated until it is asked. */
final class Whiteboard extends ServiceTracker<Object, Plugin> {
    /** Starts the location of each bundle that came from the folder or the ledger. */
    static final String INSTALLED = "belay-plugin:";

    private final Kind kind;
    private final Guard guard;
    private final Consumer<String> setAside;

    Whiteboard(BundleContext context, Kind kind, Guard guard, Consumer<String> setAside) {
        super(context, kind.type.getName(), null);
        this.kind = kind;
        this.guard = guard;
        this.setAside = setAside;
    }

    @Override
    public @Nullable Plugin addingService(ServiceReference<Object> reference) {
        Bundle bundle = reference.getBundle();
        if (bundle == null || !(reference.getProperty(PolicySpec.NAME) instanceof String name)) {
            return null;
        }
        Optional<List<String>> parameters = Optional.ofNullable(reference.getProperty(PolicySpec.PARAMETERS))
                .map(value -> value instanceof String[] several ? String.join(",", several) : value.toString())
                .map(text -> Arrays.stream(text.split("[,\\s]+", -1))
                        .filter(key -> !key.isEmpty())
                        .toList());
        Plugin plugin = new Plugin(
                new Plugin.Label(kind, name, parameters, bundle.getBundleId(), bundle.getSymbolicName()),
                () -> context.getService(reference),
                setAside,
                guard::changed);
        guard.add(plugin, bundle.getLocation().startsWith(INSTALLED));
        return plugin;
    }

    @Override
    public void removedService(ServiceReference<Object> reference, Plugin plugin) {
        guard.remove(plugin);
    }
}
