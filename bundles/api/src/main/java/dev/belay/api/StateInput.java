package dev.belay.api;

import java.nio.Buffer;
import org.osgi.annotation.versioning.ProviderType;

/** Where a codec reads. Reading past the end throws {@link BelayException}. */
@ProviderType
public interface StateInput {
    /** The format that the state was written in, for a codec that reads several. */
    String format();

    /** How many bytes are left. */
    long remaining();

    boolean readBoolean();

    byte readByte();

    int readInt();

    long readLong();

    float readFloat();

    double readDouble();

    String readString();

    byte[] readBytes();

    int[] readInts();

    long[] readLongs();

    float[] readFloats();

    double[] readDoubles();

    /** Fills {@code target} from its position to its limit. The position does not move. */
    void readBuffer(Buffer target);
}
