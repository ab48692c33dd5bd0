package dev.belay.wrap.watch;

import dev.belay.wrap.files.Selection;
import dev.belay.wrap.files.Series;
import dev.belay.wrap.files.Stamp;
import dev.belay.wrap.process.Writers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What successive looks at the state files show: which exist, which are being written, and which were finished. */
final class Activity {
    /** Stands for a writer that was not caught in the act. */
    private static final long SOMEONE = -1;

    private static final long TRUNCATION = 3_000_000_000L;

    private final Selection state;
    private final Writers writers;

    /** Each file as it was when last seen with no writer. */
    private final Map<Path, Stamp> closed = new HashMap<>();

    /** Files that were open together with another of their shape, as the shards of one set are. */
    private final Set<Path> shards = new HashSet<>();

    /** When each file that had bytes was first seen with none. */
    private final Map<Path, Long> emptied = new HashMap<>();

    private boolean ended;
    private Map<Path, Stamp> all;
    private Map<Path, Long> open = new HashMap<>();
    private Set<Path> begun = Set.of();

    Activity(Selection state, Writers writers, Map<Path, Stamp> start) {
        this.state = state;
        this.writers = writers;
        this.all = start;
        closed.putAll(start);
        closed.values().removeIf(Stamp::isFolder);
    }

    /** Returns the files that were written and closed since the last look. */
    Map<Path, Stamp> look(boolean thorough, long now) {
        all = state.scan();
        closed.keySet().retainAll(all.keySet());
        Map<Path, Stamp> written = new HashMap<>();
        Map<Path, Long> suspects = new HashMap<>();
        all.forEach((path, stamp) -> {
            boolean differs = !stamp.isFolder() && !stamp.equals(closed.get(path));
            if (differs) {
                written.put(path, stamp);
            }
            if (stamp.isFile() && (differs || thorough || open.containsKey(path))) {
                suspects.put(path, stamp.inode());
            }
        });
        open = writers.of(suspects, thorough);
        emptied.keySet()
                .removeIf(
                        path -> !written.containsKey(path) || written.get(path).size() > 0);
        written.forEach((path, stamp) -> {
            if (truncating(path, stamp, now)
                    || !Stamp.of(state.folder().resolve(path)).equals(Optional.of(stamp))) {
                open.putIfAbsent(path, SOMEONE);
            }
        });
        written.keySet().removeAll(open.keySet());
        closed.putAll(written);
        begun = open.isEmpty() ? Set.of() : findBegun();
        return written;
    }

    /** From now on the program is in the middle of nothing. */
    void ended() {
        ended = true;
    }

    /** Searches every process for a writer of these files; true if there is none. */
    boolean unwritten(Map<Path, Stamp> set, Set<Path> known) {
        Map<Path, Long> inodes = new HashMap<>();
        all.forEach((path, stamp) -> inodes.put(path, stamp.inode()));
        Map<Path, Long> found = writers.of(inodes, true);
        open.putAll(found);
        found.keySet().stream().filter(path -> !known.contains(path)).forEach(closed::remove);
        return found.keySet().stream().noneMatch(set::containsKey);
    }

    Map<Path, Stamp> all() {
        return all;
    }

    Set<Path> closed() {
        return closed.keySet();
    }

    /** The files being written, each with the process that does it. */
    Map<Path, Long> open() {
        return open;
    }

    /** The open files that start the next set of a series, and so do not hold up the sets before. */
    Set<Path> begun() {
        return begun;
    }

    /** An open file without which the others are no set. */
    Optional<Path> blocker() {
        return open.keySet().stream().filter(path -> !begun.contains(path)).min(Comparator.naturalOrder());
    }

    /** Opening a large file anew empties it at once, but takes a while to update its times and show a descriptor. */
    private boolean truncating(Path path, Stamp stamp, long now) {
        Stamp before = closed.get(path);
        if (ended || before == null || before.size() == 0 || stamp.size() > 0) {
            return false;
        }
        return stamp.changed() == before.changed() || now - emptied.computeIfAbsent(path, key -> now) < TRUNCATION;
    }

    private Set<Path> findBegun() {
        Map<String, List<Path>> shapes = open.keySet().stream().collect(Collectors.groupingBy(Series::shape));
        shapes.values().stream().filter(paths -> paths.size() > 1).forEach(shards::addAll);
        shards.retainAll(open.keySet());
        Set<Path> found = new HashSet<>();
        shapes.forEach((shape, paths) -> {
            Path path = paths.get(0);
            if (!shards.contains(path) && !closed.containsKey(path) && Series.numbered(path)) {
                List<Path> earlier = closed.keySet().stream()
                        .filter(other -> Series.shape(other).equals(shape))
                        .collect(Collectors.toCollection(ArrayList::new));
                boolean continues = Series.continues(path, Series.highest(earlier.stream()));
                earlier.add(path);
                if (continues && Series.table(earlier) != Series.Table.FULL) {
                    found.add(path);
                }
            }
        });
        return found;
    }
}
