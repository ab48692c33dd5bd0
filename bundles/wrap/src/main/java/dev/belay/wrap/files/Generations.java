package dev.belay.wrap.files;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Numbers each version of a file by the save that first held it, and picks the numbered files that have piled up. */
final class Generations {
    private record Version(Stamp stamp, int set) {}

    private final int keep;
    private final Set<String> rewritten = new HashSet<>();
    private Map<Path, Version> versions = Map.of();
    private int newest;

    /** Of each series, the files of the newest {@code keep} sets are kept. */
    Generations(int keep) {
        this.keep = keep;
    }

    /** The set that each file belongs to, if {@code files} is saved next. */
    Map<Path, Integer> number(Map<Path, Stamp> files) {
        Map<Path, Integer> sets = new HashMap<>();
        files.forEach((path, stamp) -> {
            Version before = versions.get(path);
            boolean same = before != null && before.stamp().equals(stamp);
            if (before != null && !stamp.isFolder() && before.stamp().modified() != stamp.modified()) {
                rewritten.add(Series.shape(path));
            }
            sets.put(path, before != null && same ? before.set() : newest + 1);
        });
        return sets;
    }

    /** Names that the program writes again, such as one for each rank, are no series and are all kept. */
    Set<Path> dropped(Map<Path, Stamp> files, Map<Path, Integer> sets) {
        Set<Path> dropped = new HashSet<>();
        if (keep == Integer.MAX_VALUE) {
            return dropped;
        }
        Map<String, List<Map.Entry<Path, Integer>>> series = sets.entrySet().stream()
                .filter(file ->
                        !Objects.requireNonNull(files.get(file.getKey())).isFolder())
                .collect(Collectors.groupingBy(file -> Series.shape(file.getKey())));
        series.keySet().removeAll(rewritten);
        for (List<Map.Entry<Path, Integer>> members : series.values()) {
            int oldest = members.stream()
                    .map(Map.Entry::getValue)
                    .distinct()
                    .sorted(Comparator.reverseOrder())
                    .skip(keep - 1L)
                    .findFirst()
                    .orElse(0);
            members.stream().filter(file -> file.getValue() < oldest).forEach(file -> dropped.add(file.getKey()));
        }
        Set<Path> emptied = Selection.parents(dropped);
        emptied.removeAll(Selection.parents(files.keySet().stream()
                .filter(path -> !dropped.contains(path) && !emptied.contains(path))
                .toList()));
        dropped.addAll(emptied);
        return dropped;
    }

    void remember(Map<Path, Stamp> files, Map<Path, Integer> sets) {
        versions = new HashMap<>();
        files.forEach((path, stamp) -> versions.put(path, new Version(stamp, sets.getOrDefault(path, 0))));
        newest = sets.values().stream().reduce(newest, Math::max);
    }
}
