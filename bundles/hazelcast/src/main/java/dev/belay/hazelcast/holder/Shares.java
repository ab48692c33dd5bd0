package dev.belay.hazelcast.holder;

import dev.belay.runtime.Sizes;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Divides the budget among owners. Each is entitled to an equal share, and may take more while that leaves the others
 * room: the whole share for one that was refused lately, and room to double for the rest. Nothing is evicted, so an
 * owner above its share comes down as its next checkpoints go to disk and its old ones are swept. Not thread-safe.
 */
final class Shares {
    private static final Duration CLAIM_LASTS = Duration.ofHours(1);

    private final Map<String, Long> used = new HashMap<>();
    private final Map<String, Instant> refused = new HashMap<>();
    private final long budget;
    private final InstantSource clock;

    Shares(long budget, InstantSource clock) {
        this.budget = budget;
        this.clock = clock;
    }

    /** Throws unless the owner may add this many bytes. */
    void admit(String owner, long bytes) throws IOException {
        Instant now = clock.instant();
        refused.values().removeIf(time -> time.plus(CLAIM_LASTS).isBefore(now));
        Set<String> others = new HashSet<>(used.keySet());
        others.addAll(refused.keySet());
        others.remove(owner);
        long share = budget / (others.size() + 1);
        long held = 0;
        long promised = 0;
        for (String other : others) {
            held += of(other);
            promised += Math.max(of(other), refused.containsKey(other) ? share : Math.min(share, 2 * of(other)));
        }
        long wanted = of(owner) + bytes;
        boolean full = wanted + held > budget;
        if (full || (wanted > share && wanted + promised > budget)) {
            refused.put(owner, now);
            throw new IOException(
                    full
                            ? "its memory budget of " + Sizes.format(budget) + " is full; raise memory.budget there"
                            : "this user holds " + Sizes.format(of(owner)) + " there, and the rest of its budget of "
                                    + Sizes.format(budget)
                                    + " is the fair share of other users; raise memory.budget there");
        }
    }

    /** Counts bytes that the owner has taken, or freed if negative. */
    void add(String owner, long bytes) {
        used.put(owner, of(owner) + bytes);
        used.remove(owner, 0L);
    }

    private long of(String owner) {
        return used.getOrDefault(owner, 0L);
    }
}
