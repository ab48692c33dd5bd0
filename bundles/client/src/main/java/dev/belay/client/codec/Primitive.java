package dev.belay.client.codec;

/** The eight primitive types. */
enum Primitive {
    BOOLEAN(boolean.class, Boolean.class),
    BYTE(byte.class, Byte.class),
    SHORT(short.class, Short.class),
    CHAR(char.class, Character.class),
    INT(int.class, Integer.class),
    LONG(long.class, Long.class),
    FLOAT(float.class, Float.class),
    DOUBLE(double.class, Double.class);

    final Class<?> type;
    final Class<?> box;

    Primitive(Class<?> type, Class<?> box) {
        this.type = type;
        this.box = box;
    }
}
