package dev.belay.itests.client;

import dev.belay.api.Belay;
import dev.belay.api.Codec;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.api.Outcome;
import dev.belay.api.RunOptions;
import dev.belay.runtime.Settings;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A job whose every step depends on all before. Its arguments: {@code embed} or {@code connect}, its name, its arrays,
 * their length, and the step at which it waits to be killed, or 0.
 */
public final class Walker {
    static final int STEPS = 6;

    long[][] rows;
    int step;

    static Walker fresh(int arrays, int length) {
        Walker walker = new Walker();
        walker.rows = new long[arrays][length];
        return walker;
    }

    void advance() {
        long carry = ++step;
        for (long[] row : rows) {
            for (int i = 0; i < row.length; i++) {
                carry = (carry ^ row[i]) * 0x9E3779B97F4A7C15L + i;
                row[i] = carry;
            }
        }
    }

    String digest() {
        long sum = 0;
        for (long[] row : rows) {
            for (long value : row) {
                sum = Long.rotateLeft(sum, 7) * 31 + value;
            }
        }
        return Long.toHexString(sum);
    }

    /** With {@code plain} as the first argument, it runs undisturbed and without Belay. */
    public static void main(String[] arguments) {
        Supplier<Walker> fresh = () -> fresh(Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
        int waitAt = Integer.parseInt(arguments[4]);
        if (arguments[0].equals("plain")) {
            Walker walker = fresh.get();
            IntStream.range(0, STEPS).forEach(step -> walker.advance());
            System.out.println(new Outcome.Done<>(walker.digest(), true));
            return;
        }
        RunOptions options = RunOptions.DEFAULTS.withPolicy("fixed:every=1h");
        try (Belay belay = arguments[0].equals("embed") ? Belay.embed(Settings.defaultHome()) : Belay.connect()) {
            System.out.println(belay.run(
                    JobKey.of(arguments[1]), Codec.of(Walker.class), Codec.of(String.class), options, attempt -> {
                        Walker walker = attempt.restore().orElseGet(fresh);
                        attempt.restoredFrom()
                                .ifPresent(from -> System.out.println(
                                        "step " + walker.step + " from " + from.tier() + " on " + attempt.node()));
                        while (walker.step < STEPS) {
                            walker.advance();
                            attempt.safepoint(walker);
                            if (walker.step == waitAt) {
                                attempt.checkpoint(walker, Level.REPLICATED);
                                System.out.println("waiting on " + attempt.node());
                                System.in.read();
                                walker.advance();
                                attempt.checkpoint(walker, Level.REPLICATED);
                                System.out.println("committed again");
                            }
                        }
                        return walker.digest();
                    }));
        }
    }
}
