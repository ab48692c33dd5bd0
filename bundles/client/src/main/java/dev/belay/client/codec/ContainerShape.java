package dev.belay.client.codec;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A collection, or with {@code values} a map, in the order of its iteration. */
final class ContainerShape extends Shape {
    private final Class<?> declared;
    private final Shape keys;
    private final @Nullable Shape values;

    ContainerShape(Class<?> declared, Shape keys, @Nullable Shape values) {
        super(Nature.IDENTITY);
        this.declared = declared;
        this.keys = keys;
        this.values = values;
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    void write(Object value, Writing to) {
        Container container = Container.of(value);
        if (!declared.isAssignableFrom(container.type)) {
            throw Writing.refusal(value, "it would come back as a " + container.type.getName());
        }
        Collection<?> items = values == null ? (Collection<?>) value : ((Map<?, ?>) value).entrySet();
        int left = items.size();
        to.out.writeInt(container.ordinal());
        to.out.writeInt(left);
        for (Object item : items) {
            if (values == null) {
                to.write(keys, item);
            } else {
                to.write(keys, ((Map.Entry<?, ?>) item).getKey());
                to.write(values, ((Map.Entry<?, ?>) item).getValue());
            }
            left--;
        }
        if (left != 0) {
            throw Writing.refusal(value, "another thread changed it during the safepoint");
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    Object read(Reading from) {
        Object container = from.share(Container.read(from).create());
        if (!declared.isInstance(container)) {
            throw Decoder.malformed(from.in, "a " + declared.getName() + " was expected");
        }
        for (int left = Decoder.readCount(from.in, 1); left > 0; left--) {
            if (values == null) {
                ((Collection<@Nullable Object>) container).add(from.read(keys));
            } else {
                ((Map<@Nullable Object, @Nullable Object>) container).put(from.read(keys), from.read(values));
            }
        }
        return container;
    }
}
