package dev.belay.launcher;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;

/** Felix runs on when a component fails to activate; this asks Declarative Services what happened. */
final class Readiness {
    private final ServiceComponentRuntime runtime;
    private final FrameworkLog log;

    Readiness(ServiceComponentRuntime runtime, FrameworkLog log) {
        this.runtime = runtime;
        this.log = log;
    }

    /** Throws the cause if a component of these bundles failed. Belay's own exception beats its consequences. */
    void check(List<Bundle> bundles) {
        List<ComponentConfigurationDTO> failed = components(bundles)
                .filter(component -> component.failure != null)
                .toList();
        for (ComponentConfigurationDTO component : failed) {
            Optional<BelayException> refusal = log.refusalIn(component.failure);
            if (refusal.isPresent()) {
                throw refusal.get();
            }
        }
        if (!failed.isEmpty()) {
            throw new BelayException(
                    Reason.INVALID,
                    failed.stream()
                            .map(component -> "component " + component.description.name + " failed to start: "
                                    + rootCause(component.failure))
                            .collect(Collectors.joining("; ")));
        }
    }

    /** The references that each inactive component waits for, by the component's name. */
    Map<String, List<String>> waiting(List<Bundle> bundles) {
        Map<String, List<String>> waiting = new TreeMap<>();
        components(bundles)
                .filter(component -> component.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE)
                .forEach(component -> waiting.put(component.description.name, missing(component)));
        return waiting;
    }

    private static List<String> missing(ComponentConfigurationDTO component) {
        Set<String> names = Arrays.stream(component.unsatisfiedReferences)
                .map(reference -> reference.name)
                .collect(Collectors.toSet());
        return Arrays.stream(component.description.references)
                .filter(reference -> names.contains(reference.name))
                .map(reference -> reference.interfaceName + Objects.toString(reference.target, ""))
                .toList();
    }

    private Stream<ComponentConfigurationDTO> components(List<Bundle> bundles) {
        return bundles.stream()
                .filter(bundle -> bundle.getState() == Bundle.ACTIVE)
                .flatMap(bundle -> runtime.getComponentDescriptionDTOs(bundle).stream())
                .flatMap(description -> runtime.getComponentConfigurationDTOs(description).stream());
    }

    private static String rootCause(String trace) {
        String marker = "\nCaused by: ";
        int last = trace.lastIndexOf(marker);
        return trace.substring(last < 0 ? 0 : last + marker.length())
                .lines()
                .findFirst()
                .orElse("");
    }
}
