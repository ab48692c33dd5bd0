package dev.belay.core.job;

import dev.belay.runtime.Ids;
import dev.belay.spi.store.Shelf;
import java.util.List;
import java.util.Map;

/**
 * Which job a record is about.
 *
 * @param incarnation drawn when the job starts from nothing; it keeps the attempts of an earlier life out
 * @param discarded earlier incarnations, whose chunks may be swept. Those of any other are never touched on disk,
 *     since another ledger may count on them
 */
public record Identity(
        String user,
        String key,
        boolean hidden,
        String incarnation,
        List<String> discarded,
        Map<String, String> fingerprint) {
    /** The id of a job's record and shelves. */
    public static String idOf(String user, String key) {
        return Ids.of(user + "\0" + key);
    }

    public String id() {
        return idOf(user, key);
    }

    public Shelf shelf() {
        return shelf(incarnation);
    }

    public Shelf shelf(String ofIncarnation) {
        return new Shelf(Ids.of(user), id(), ofIncarnation);
    }

    /** How messages call the job. */
    public String title() {
        return "job '" + key + "'";
    }
}
