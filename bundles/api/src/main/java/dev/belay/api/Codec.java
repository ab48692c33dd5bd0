package dev.belay.api;

import org.osgi.annotation.versioning.ConsumerType;

/** Turns a state into bytes and back. Most jobs use {@link #of(Class)}. */
@ConsumerType
public interface Codec<T> {
    /**
     * A codec for a record, a class with a constructor that takes nothing, an array, or a sealed type of those. Their
     * fields may also be primitives, strings, enums, NIO buffers, collections, maps, optionals and times; transient
     * fields are left out. The format follows the fields' names and types, so a changed class refuses old checkpoints.
     *
     * @throws BelayException naming the field, if one has a type that cannot be stored
     */
    static <T> Codec<T> of(Class<T> type) {
        return Providers.find().codec(type);
    }

    /** The same for a generic type: {@code Codec.of(new TypeOf<List<Particle>>() {})}. */
    static <T> Codec<T> of(TypeOf<T> type) {
        return Providers.find().codec(type.type());
    }

    /** Names what {@link #write} writes, such as {@code grid/2}. Change it whenever that changes. */
    String format();

    /** Whether {@link #read} understands a stored format. A restore of any other is refused. */
    default boolean reads(String format) {
        return format().equals(format);
    }

    /** Called at a safepoint, at times more than once, so it must leave {@code value} as it is. */
    void write(T value, StateOutput out);

    /** Reads all that {@link #write} wrote, in the same order. */
    T read(StateInput in);
}
