package dev.belay.client.codec;

import dev.belay.api.StateInput;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value being read. */
final class Reading {
    final StateInput in;
    private final List<Object> seen = new ArrayList<>();
    private int depth;

    Reading(StateInput in) {
        this.in = in;
    }

    @Nullable
    Object read(Shape shape) {
        if (shape.nature == Shape.Nature.PRIMITIVE) {
            return shape.read(this);
        }
        byte mark = in.readByte();
        if (mark == Writing.NULL) {
            return null;
        }
        if (mark == Writing.SEEN && shape.nature == Shape.Nature.IDENTITY) {
            return seen.get(index(seen.size()));
        }
        if (mark != Writing.NEW || ++depth > Writing.MAX_DEPTH) {
            throw Decoder.malformed(in, "a value has an unknown mark, or is nested too deep");
        }
        Object value = shape.read(this);
        depth--;
        return value;
    }

    <T> T share(T value) {
        seen.add(value);
        return value;
    }

    /** Reads which one of {@code choices} was written. */
    int index(int choices) {
        int index = in.readInt();
        if (index < 0 || index >= choices) {
            throw Decoder.malformed(in, index + " is not one of " + choices + " choices");
        }
        return index;
    }
}
