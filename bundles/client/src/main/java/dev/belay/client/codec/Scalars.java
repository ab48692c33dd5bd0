package dev.belay.client.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shapes of the JDK's small values. Each is made only when a type needs it, which keeps the start cheap. */
final class Scalars {
    private Scalars() {}

    static @Nullable Shape of(Class<?> type) {
        for (Primitive primitive : Primitive.values()) {
            if (type == primitive.type || type == primitive.box) {
                return new PrimitiveShape(primitive, type.isPrimitive());
            }
        }
        return switch (type.getName()) {
            case "java.lang.String" ->
                value(String.class, (text, to) -> to.out.writeString(text), from -> from.in.readString());
            case "java.lang.Void" -> oneOf(new Object[0]);
            case "java.time.Instant" ->
                value(
                        Instant.class,
                        (time, to) -> writePair(time.getEpochSecond(), time.getNano(), to),
                        from -> Instant.ofEpochSecond(from.in.readLong(), from.in.readLong()));
            case "java.time.Duration" ->
                value(
                        Duration.class,
                        (time, to) -> writePair(time.getSeconds(), time.getNano(), to),
                        from -> Duration.ofSeconds(from.in.readLong(), from.in.readLong()));
            case "java.util.UUID" ->
                value(
                        UUID.class,
                        (id, to) -> writePair(id.getMostSignificantBits(), id.getLeastSignificantBits(), to),
                        from -> new UUID(from.in.readLong(), from.in.readLong()));
            case "java.math.BigInteger" ->
                value(
                        BigInteger.class,
                        (number, to) -> to.out.writeBytes(number.toByteArray()),
                        from -> new BigInteger(from.in.readBytes()));
            case "java.math.BigDecimal" ->
                value(
                        BigDecimal.class,
                        (number, to) -> to.out.writeString(number.toString()),
                        from -> new BigDecimal(from.in.readString()));
            case "java.util.BitSet" ->
                new Simple<>(
                        Shape.Nature.IDENTITY,
                        BitSet.class,
                        (bits, to) -> to.out.writeLongs(bits.toLongArray()),
                        from -> from.share(BitSet.valueOf(from.in.readLongs())));
            case "java.util.OptionalInt" ->
                value(
                        OptionalInt.class,
                        (number, to) -> to.out.writeInts(number.stream().toArray()),
                        from -> IntStream.of(from.in.readInts()).findFirst());
            case "java.util.OptionalLong" ->
                value(
                        OptionalLong.class,
                        (number, to) -> writePair(number.isPresent() ? 1 : 0, number.orElse(0), to),
                        from -> optionalLong(from.in.readLong() != 0, from.in.readLong()));
            case "java.util.OptionalDouble" ->
                value(
                        OptionalDouble.class,
                        (number, to) -> to.out.writeDoubles(number.stream().toArray()),
                        from -> Arrays.stream(from.in.readDoubles()).findFirst());
            default -> null;
        };
    }

    static Shape optional(Shape content) {
        return value(
                Optional.class,
                (optional, to) -> to.write(content, ((Optional<?>) optional).orElse(null)),
                from -> Optional.ofNullable(from.read(content)));
    }

    /** An enum's constants are part of the format, so their positions are stable. */
    @SuppressWarnings("EnumOrdinal")
    static Shape oneOf(Object[] constants) {
        return value(
                Object.class,
                (constant, to) -> to.out.writeInt(((Enum<?>) constant).ordinal()),
                from -> constants[from.index(constants.length)]);
    }

    private static OptionalLong optionalLong(boolean present, long number) {
        return present ? OptionalLong.of(number) : OptionalLong.empty();
    }

    private static void writePair(long first, long second, Writing to) {
        to.out.writeLong(first);
        to.out.writeLong(second);
    }

    private static <T> Shape value(Class<T> type, BiConsumer<T, Writing> writer, Function<Reading, T> reader) {
        return new Simple<>(Shape.Nature.VALUE, type, writer, reader);
    }

    private static final class Simple<T> extends Shape {
        private final Class<T> type;
        private final BiConsumer<T, Writing> writer;
        private final Function<Reading, T> reader;

        Simple(Nature nature, Class<T> type, BiConsumer<T, Writing> writer, Function<Reading, T> reader) {
            super(nature);
            this.type = type;
            this.writer = writer;
            this.reader = reader;
        }

        @Override
        void write(Object value, Writing to) {
            writer.accept(type.cast(value), to);
        }

        @Override
        Object read(Reading from) {
            return reader.apply(from);
        }
    }
}
