package dev.belay.cli.replay;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.launcher.Container;
import dev.belay.replay.Contestant;
import dev.belay.spi.Parameters;
import dev.belay.spi.PolicySpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The plug-ins of one kind in a container, by name. Of two with one name, the one installed later is used. */
public final class Catalog<T> {
    private final Map<String, Container.Service<T>> services = new TreeMap<>();
    private final String kind;

    public Catalog(Container container, Class<T> type, String kind) {
        this.kind = kind;
        container.services(type).stream()
                .filter(service -> service.properties().containsKey(PolicySpec.NAME))
                .sorted(Comparator.comparing(
                        service -> (Long) service.properties().getOrDefault("service.id", 0L)))
                .forEach(service ->
                        services.put(String.valueOf(service.properties().get(PolicySpec.NAME)), service));
    }

    public List<PolicySpec> all() {
        return services.keySet().stream()
                .map(name -> new PolicySpec(name, Parameters.NONE))
                .toList();
    }

    /** Whether the plug-in declares this parameter. */
    public boolean takes(String name, String parameter) {
        Container.Service<T> service = services.get(name);
        return service != null
                && service.properties().get(PolicySpec.PARAMETERS) instanceof String declared
                && split(declared).contains(parameter);
    }

    public Contestant<T> get(PolicySpec spec) {
        Container.Service<T> service = services.get(spec.name());
        if (service == null) {
            throw new BelayException(
                    Reason.NOT_FOUND,
                    "there is no " + kind + " '" + spec.name() + "'; choose one of "
                            + String.join(", ", services.keySet()) + ", or add yours with --jar");
        }
        if (service.properties().get(PolicySpec.PARAMETERS) instanceof String declared) {
            List<String> known = split(declared);
            for (String key : spec.parameters().values().keySet()) {
                if (!known.contains(key)) {
                    throw new BelayException(
                            Reason.INVALID,
                            kind + " '" + spec.name() + "' has no parameter '" + key + "'; it takes "
                                    + (declared.isBlank() ? "none" : declared));
                }
            }
        }
        return new Contestant<>(spec, service.instance());
    }

    private static List<String> split(String declared) {
        return List.of(declared.strip().split("\\s*,\\s*"));
    }
}
