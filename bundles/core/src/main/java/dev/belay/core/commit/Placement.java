package dev.belay.core.commit;

import dev.belay.api.Level;
import dev.belay.core.job.Checkpoint;
import dev.belay.core.node.Place;
import dev.belay.core.node.Site;
import dev.belay.node.Tiers;
import dev.belay.runtime.Partners;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where one attempt's next checkpoint goes: to the node's partners, or to disk when none will take it. */
final class Placement {
    private static final Duration SHUNNED_FOR = Duration.ofSeconds(30);

    private final Map<String, Instant> shunnedUntil = new ConcurrentHashMap<>();
    private final Site site;

    Placement(Site site) {
        this.site = site;
    }

    /** Empty for the disk tier. */
    List<Checkpoint.Holder> holders(Level level) {
        if (level == Level.DURABLE || site.services().tiers() == Tiers.Choice.DISK) {
            return List.of();
        }
        Instant now = site.clock().instant();
        shunnedUntil.values().removeIf(now::isAfter);
        return site.services().pairing().map(Partners::partners).orElse(List.of()).stream()
                .filter(partner -> !shunnedUntil.containsKey(partner.boot()))
                .map(partner -> new Checkpoint.Holder(partner.name(), partner.boot()))
                .toList();
    }

    /** Leaves a partner that failed or is full alone for a while. */
    void shun(Place place) {
        shunnedUntil.put(place.location(), site.clock().instant().plus(SHUNNED_FOR));
    }
}
