package dev.belay.api;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import org.osgi.annotation.versioning.ConsumerType;

/** Names a generic type, through an anonymous subclass: {@code new TypeOf<List<Particle>>() {}}. */
@ConsumerType
public abstract class TypeOf<T> {
    protected TypeOf() {}

    final Type type() {
        return getClass().getGenericSuperclass() instanceof ParameterizedType named
                ? named.getActualTypeArguments()[0]
                : Object.class;
    }
}
