package dev.belay.client.transfer;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;

/** The 128-bit fingerprints of a part's first chunks, as far as they are known. */
final class Prints {
    private static final Hasher128 XXH3 = Hashing.xxh3_128();

    private long[] halves = new long[0];
    private int count;

    int count() {
        return count;
    }

    /** Records the next chunk's. */
    void add(byte[] bytes, int offset, int length) {
        if (2 * count == halves.length) {
            halves = Arrays.copyOf(halves, Math.max(2, 2 * halves.length));
        }
        HashValue128 print = XXH3.hashBytesTo128Bits(bytes, offset, length);
        halves[2 * count] = print.getMostSignificantBits();
        halves[2 * count + 1] = print.getLeastSignificantBits();
        count++;
    }

    /** Whether these are known to be the bytes of chunk {@code index}. */
    boolean describes(int index, byte[] bytes, int offset, int length) {
        return index < count
                && XXH3.hashBytesTo128Bits(bytes, offset, length)
                        .equals(new HashValue128(halves[2 * index], halves[2 * index + 1]));
    }

    boolean matches(Prints other, int index) {
        return index < count
                && index < other.count
                && Arrays.equals(halves, 2 * index, 2 * index + 2, other.halves, 2 * index, 2 * index + 2);
    }
}
