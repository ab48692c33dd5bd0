package dev.belay.disk.store;

import dev.belay.spi.store.Keep;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Chooses the packs that are worth rewriting: sparse ones, for room, and numerous small ones, for speed. */
final class Compaction {
    /** Dead bytes may reach this share of the live ones; a compaction then halves them. */
    private static final double MOST_WASTE = 0.25;

    private static final int MOST_SMALL_PACKS = 16;
    private static final long SMALL_BYTES = Pack.FULL_BYTES / 4;

    private record Use(Pack pack, long live) {
        long dead() {
            return Math.max(0, pack.bytes() - Integer.BYTES - live);
        }
    }

    private Compaction() {}

    /** Groups of packs, each of which becomes about one new pack. */
    static List<List<Pack>> plan(Catalog catalog, Keep keep) {
        List<Use> uses = catalog.packs().stream()
                .map(pack -> new Use(pack, live(catalog, pack, keep)))
                .toList();
        Map<Path, Use> chosen = new TreeMap<>();
        sparse(uses).forEach(use -> chosen.put(use.pack().file(), use));
        numerous(uses).forEach(use -> chosen.put(use.pack().file(), use));
        List<List<Pack>> groups = new ArrayList<>();
        long filled = Pack.FULL_BYTES;
        for (Use use : chosen.values()) {
            if (filled + use.live() >= Pack.FULL_BYTES) {
                groups.add(new ArrayList<>());
                filled = 0;
            }
            groups.get(groups.size() - 1).add(use.pack());
            filled += use.live();
        }
        return groups;
    }

    /** Of several copies of a chunk, only the highest counts. */
    private static long live(Catalog catalog, Pack pack, Keep keep) {
        return pack.copies().stream()
                .filter(copy -> keep.keeps(copy.frame().id())
                        && catalog.copies(copy.frame().id()).get(0).equals(copy))
                .mapToLong(Pack.Copy::bytes)
                .sum();
    }

    private static List<Use> sparse(List<Use> uses) {
        double allowed = MOST_WASTE * uses.stream().mapToLong(Use::live).sum();
        long dead = uses.stream().mapToLong(Use::dead).sum();
        List<Use> chosen = new ArrayList<>();
        if (dead > allowed) {
            Iterator<Use> sparsest = uses.stream()
                    .sorted(Comparator.comparingDouble(
                            use -> use.live() / (use.pack().bytes() + 1.0)))
                    .iterator();
            while (dead > allowed / 2) {
                Use use = sparsest.next();
                chosen.add(use);
                dead -= use.dead();
            }
        }
        return chosen;
    }

    /** The smaller half, and then each that is no larger than those before it together, so a byte moves seldom. */
    private static List<Use> numerous(List<Use> uses) {
        List<Use> small = uses.stream()
                .filter(use -> use.live() < SMALL_BYTES)
                .sorted(Comparator.comparingLong(Use::live))
                .toList();
        if (small.size() <= MOST_SMALL_PACKS) {
            return List.of();
        }
        int count = 0;
        long merged = 0;
        while (count < small.size()
                && (count < MOST_SMALL_PACKS / 2 || small.get(count).live() <= merged)) {
            merged += small.get(count++).live();
        }
        return small.subList(0, count);
    }
}
