package dev.belay.spi;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** A policy as users write it: {@code NAME[:key=value,...]}. */
public record PolicySpec(String name, Parameters parameters) {
    /** The service property that names a policy. */
    public static final String NAME = "belay.name";

    /** The service property that lists a policy's parameters, with commas. When set, any other is refused. */
    public static final String PARAMETERS = "belay.parameters";

    /** Throws {@link IllegalArgumentException} for text of another form. */
    public static PolicySpec parse(String text) {
        String[] halves = text.split(":", 2);
        Map<String, String> values = new LinkedHashMap<>();
        boolean wellFormed = !halves[0].isBlank();
        if (halves.length == 2) {
            for (String pair : halves[1].split(",", -1)) {
                String[] sides = pair.split("=", 2);
                wellFormed &= sides.length == 2 && values.put(sides[0].strip(), sides[1].strip()) == null;
            }
        }
        if (!wellFormed) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a policy; write NAME or NAME:key=value,... with each key once");
        }
        return new PolicySpec(halves[0].strip(), new Parameters(values));
    }

    @Override
    public String toString() {
        return parameters.values().isEmpty()
                ? name
                : parameters.values().entrySet().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining(",", name + ":", ""));
    }
}
