package dev.belay.client.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type with no variables left in it. What is not known stands as {@code Object}, which has no shape. */
final class Resolved {
    static final Resolved UNKNOWN = new Resolved(Object.class, List.of());

    final Class<?> raw;

    /** The type arguments, or an array's component. */
    private final List<Resolved> arguments;

    private Resolved(Class<?> raw, List<Resolved> arguments) {
        this.raw = raw;
        this.arguments = arguments;
    }

    Resolved argument(int index) {
        return index < arguments.size() ? arguments.get(index) : UNKNOWN;
    }

    /** A type that is written inside this one's declaration. */
    Resolved resolve(Type type) {
        if (type instanceof Class<?> plain) {
            return new Resolved(plain, plain.isArray() ? List.of(resolve(plain.getComponentType())) : List.of());
        }
        if (type instanceof ParameterizedType generic) {
            List<Resolved> resolved = new ArrayList<>();
            for (Type argument : generic.getActualTypeArguments()) {
                resolved.add(resolve(argument));
            }
            return new Resolved((Class<?>) generic.getRawType(), resolved);
        }
        if (type instanceof GenericArrayType array) {
            Resolved component = resolve(array.getGenericComponentType());
            return new Resolved(component.raw.arrayType(), List.of(component));
        }
        if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0]);
        }
        int index = Arrays.<Type>asList(raw.getTypeParameters()).indexOf(type);
        return index < 0 ? UNKNOWN : argument(index);
    }

    /** A direct subtype, with the arguments that this type gives it. */
    Resolved subtype(Class<?> subtype) {
        List<Type> parents = new ArrayList<>(List.of(subtype.getGenericInterfaces()));
        parents.add(subtype.getGenericSuperclass());
        List<Type> passed = List.of();
        for (Type parent : parents) {
            if (parent instanceof ParameterizedType generic && raw.equals(generic.getRawType())) {
                passed = List.of(generic.getActualTypeArguments());
            }
        }
        List<Resolved> resolved = new ArrayList<>();
        for (TypeVariable<?> variable : subtype.getTypeParameters()) {
            resolved.add(passed.contains(variable) ? argument(passed.indexOf(variable)) : UNKNOWN);
        }
        return new Resolved(subtype, resolved);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resolved type && raw == type.raw && arguments.equals(type.arguments);
    }

    @Override
    public int hashCode() {
        return 31 * raw.hashCode() + arguments.hashCode();
    }
}
