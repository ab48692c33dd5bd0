package dev.belay.interval.hazard;

import dev.belay.spi.Durations;
import dev.belay.spi.Fault;
import dev.belay.spi.FaultModel;
import dev.belay.spi.NodeHistory;
import dev.belay.spi.Parameters;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** A node's rate is the fleet's, raised by its own recent faults. */
@Component(property = {"belay.name=recency", "belay.parameters="})
public final class RecencyModel implements FaultModel {
    private static final double DAY = 86_400;

    @Override
    public Rates rates(List<NodeHistory> fleet, Instant now, Parameters parameters) {
        double observed = 0;
        double faults = 0;
        double interruptions = 0;
        Map<String, Double> recent = new HashMap<>();
        for (NodeHistory node : fleet) {
            observed += Durations.toSeconds(node.observed());
            double weight = 0;
            for (Fault fault : node.faults()) {
                if (fault.kind() == Fault.Kind.NODE) {
                    faults++;
                    Instant back = fault.end() == null ? fault.start() : fault.end();
                    weight += Math.exp(-Math.max(0, now.getEpochSecond() - back.getEpochSecond()) / (7 * DAY));
                } else {
                    interruptions++;
                }
            }
            recent.put(node.node(), weight);
        }
        double rate = (faults + 1) / (observed + 90 * DAY);
        recent.replaceAll((node, weight) -> 0.8 * rate + 0.2 * weight / (7 * DAY));
        return new Rates(rate, (interruptions + 1) / (observed + DAY / 4), recent);
    }
}
