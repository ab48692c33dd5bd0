package dev.belay.client.codec;

/** A primitive or its box. */
final class PrimitiveShape extends Shape {
    private final Primitive primitive;

    PrimitiveShape(Primitive primitive, boolean unboxed) {
        super(unboxed ? Nature.PRIMITIVE : Nature.VALUE);
        this.primitive = primitive;
    }

    @Override
    void write(Object value, Writing to) {
        switch (primitive) {
            case BOOLEAN -> to.out.writeBoolean((Boolean) value);
            case BYTE -> to.out.writeByte((Byte) value);
            case SHORT -> to.out.writeInt((Short) value);
            case CHAR -> to.out.writeInt((Character) value);
            case INT -> to.out.writeInt((Integer) value);
            case LONG -> to.out.writeLong((Long) value);
            case FLOAT -> to.out.writeFloat((Float) value);
            case DOUBLE -> to.out.writeDouble((Double) value);
        }
    }

    @Override
    Object read(Reading from) {
        return switch (primitive) {
            case BOOLEAN -> from.in.readBoolean();
            case BYTE -> from.in.readByte();
            case SHORT -> (short) from.in.readInt();
            case CHAR -> (char) from.in.readInt();
            case INT -> from.in.readInt();
            case LONG -> from.in.readLong();
            case FLOAT -> from.in.readFloat();
            case DOUBLE -> from.in.readDouble();
        };
    }
}
