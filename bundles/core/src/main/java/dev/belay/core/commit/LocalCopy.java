package dev.belay.core.commit;

import dev.belay.core.job.Checkpoint;
import dev.belay.core.node.Place;

/** A copy in the job's own agent, made if it takes no more than {@code room} bytes and nothing goes wrong with it. */
record LocalCopy(Checkpoint.Holder holder, long room) {
    Place place() {
        return Place.memory(holder);
    }
}
