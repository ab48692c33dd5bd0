package dev.belay.client.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** An abstract sealed type: which case, then that case. */
final class SealedShape extends Shape {
    private final Class<?>[] cases;
    private final List<Shape> shapes = new ArrayList<>();

    SealedShape(Class<?> type) {
        super(Nature.VALUE);
        cases = type.getPermittedSubclasses();
        Arrays.sort(cases, Comparator.comparing(Class::getName));
    }

    void derive(Resolved type, Shapes deriving) {
        for (Class<?> permitted : cases) {
            shapes.add(deriving.member(permitted.getSimpleName(), type.subtype(permitted)));
        }
    }

    @Override
    void write(Object value, Writing to) {
        int index = 0;
        while (!cases[index].isInstance(value)) {
            index++;
        }
        to.out.writeInt(index);
        to.write(shapes.get(index), value);
    }

    @Override
    Object read(Reading from) {
        Object value = from.read(shapes.get(from.index(cases.length)));
        if (value == null) {
            throw Decoder.malformed(from.in, "a case has no value");
        }
        return value;
    }
}
