package dev.belay.cli.demo;

import dev.belay.runtime.Ids;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Heat spreading through a square plate whose edges are held at fixed temperatures, by explicit Euler steps. */
final class Plate {
    static final int SIDE = 1024;
    static final int STEPS = 3000;

    private static final double DIFFUSION = 0.24;

    private double[] heat = new double[SIDE * SIDE];
    private int step;

    /** Scratch space, which checkpoints leave out. */
    private transient double @Nullable [] next;

    /** A plate with uneven heat everywhere, so that every step changes all of it. */
    static Plate initial() {
        Plate plate = new Plate();
        Random random = new Random(1);
        Arrays.setAll(plate.heat, cell -> 300 + 100 * random.nextDouble());
        return plate;
    }

    int step() {
        return step;
    }

    void advance() {
        double[] from = heat;
        double[] to = next == null ? from.clone() : next;
        for (int row = 1; row < SIDE - 1; row++) {
            for (int at = row * SIDE + 1; at < (row + 1) * SIDE - 1; at++) {
                to[at] = from[at]
                        + DIFFUSION * (from[at - 1] + from[at + 1] + from[at - SIDE] + from[at + SIDE] - 4 * from[at]);
            }
        }
        heat = to;
        next = from;
        step++;
    }

    /** The SHA-256 of every bit of the field. */
    String digest() {
        ByteBuffer bytes = ByteBuffer.allocate(heat.length * Double.BYTES);
        bytes.asDoubleBuffer().put(heat);
        return HexFormat.of().formatHex(Ids.sha256().digest(bytes.array()));
    }
}
