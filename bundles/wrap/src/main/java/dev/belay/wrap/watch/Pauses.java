package dev.belay.wrap.watch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** The program's recent pauses, each with the shape of the file that it had written last. Times are nanoseconds. */
final class Pauses {
    private static final int FEWEST = 8;
    private static final long SECOND = 1_000_000_000;

    private record Pause(String after, long length, long ended) {}

    private final Deque<Pause> recent = new ArrayDeque<>();

    /** A long pause is remembered for twice its length, so that a burst of short ones does not hide it. */
    void add(String after, long length, long now) {
        if (length > 0 || recent.isEmpty() || now - recent.getLast().ended() > SECOND) {
            recent.add(new Pause(after, length, now));
        }
        Iterator<Pause> oldest = recent.iterator();
        for (int spare = recent.size() - FEWEST; spare > 0; spare--) {
            Pause pause = oldest.next();
            if (now - pause.ended() > 2 * pause.length()) {
                oldest.remove();
            }
        }
    }

    long longest() {
        return recent.stream().mapToLong(Pause::length).max().orElse(0);
    }

    /** The longest pause after {@code shape} that is shorter than {@code limit}, or zero. */
    long longestAfter(String shape, long limit) {
        return recent.stream()
                .filter(pause -> pause.after().equals(shape) && pause.length() < limit)
                .mapToLong(Pause::length)
                .max()
                .orElse(0);
    }

    long longestAfter(String shape) {
        return longestAfter(shape, Long.MAX_VALUE);
    }
}
