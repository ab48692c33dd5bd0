package dev.belay.core.restore;

import dev.belay.api.BelayException;
import dev.belay.core.job.Checkpoint;
import dev.belay.core.job.Holdings;
import dev.belay.core.job.Identity;
import dev.belay.core.job.JobRecord;
import dev.belay.core.node.Site;
import dev.belay.core.records.Row;
import dev.belay.runtime.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A checkpoint that stays in its job's record while somebody other than the job reads it. */
public final class Pinned implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pinned.class);
    private static final Duration LEAST_LIFE = Duration.ofMinutes(15);
    private static final long SLOWEST_BYTES_PER_SECOND = 2 << 20;

    private final Row<JobRecord> row;
    private final Identity job;
    private final Checkpoint checkpoint;
    private final String id;
    private boolean released;

    private Pinned(Row<JobRecord> row, Identity job, Checkpoint checkpoint, String id) {
        this.row = row;
        this.job = job;
        this.checkpoint = checkpoint;
        this.id = id;
    }

    /** Pins the checkpoint that {@code choice} picks from the current record, if there is one. */
    public static Optional<Pinned> take(
            Site site, Row<JobRecord> row, Function<JobRecord, Optional<Checkpoint>> choice) {
        String id = Ids.random();
        Instant earliestLapse = site.clock().instant().plus(LEAST_LIFE);
        Optional<JobRecord> after =
                row.update(found -> found.map(record -> pinned(record, id).isPresent()
                        ? record
                        : choice.apply(record)
                                .map(chosen -> new Holdings.Pin(
                                        id,
                                        chosen.sequence(),
                                        site.node().self().boot(),
                                        earliestLapse.plusSeconds(chosen.bytes() / SLOWEST_BYTES_PER_SECOND)))
                                .map(pin -> record.with(record.holdings().pin(pin)))
                                .orElse(record)));
        return after.flatMap(
                record -> pinned(record, id).map(checkpoint -> new Pinned(row, record.job(), checkpoint, id)));
    }

    public Identity job() {
        return job;
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** Lets go, and in the same write changes the checkpoint's entry, if the pin still held it. */
    public void release(UnaryOperator<Checkpoint> change) {
        released = true;
        row.update(found -> found.map(record -> pinned(record, id).isEmpty()
                ? record
                : record.with(
                        record.holdings().change(checkpoint.sequence(), change).unpin(pin -> pin.id()
                                .equals(id)))));
    }

    @Override
    public void close() {
        try {
            if (!released) {
                release(UnaryOperator.identity());
            }
        } catch (BelayException e) {
            LOG.debug("a pin on {} is left to lapse: {}", job.title(), e.getMessage());
        }
    }

    private static Optional<Checkpoint> pinned(JobRecord record, String id) {
        return record.holdings().pins().stream()
                .filter(pin -> pin.id().equals(id))
                .findFirst()
                .flatMap(pin -> record.holdings().find(pin.sequence()));
    }
}
