package dev.belay.api;

import java.nio.Buffer;
import org.osgi.annotation.versioning.ProviderType;

/** Where a codec writes. Arrays and buffers are copied in bulk, and every bit of a number is kept. */
@ProviderType
public interface StateOutput {
    void writeBoolean(boolean value);

    void writeByte(byte value);

    void writeInt(int value);

    void writeLong(long value);

    void writeFloat(float value);

    void writeDouble(double value);

    void writeString(String value);

    void writeBytes(byte[] values);

    void writeInts(int[] values);

    void writeLongs(long[] values);

    void writeFloats(float[] values);

    void writeDoubles(double[] values);

    /** Writes the elements from the position to the limit, but not their count. The position does not move. */
    void writeBuffer(Buffer values);
}
