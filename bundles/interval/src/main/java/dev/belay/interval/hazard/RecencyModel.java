package dev.belay.interval.hazard;

import dev.belay.spi.Fault;
import dev.belay.spi.FaultModel;
import dev.belay.spi.NodeHistory;
import dev.belay.spi.Parameters;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/**
 * Learns from the fleet's own history how much the recent past says about the near future: see {@link Excitation}.
 *
 * <p>The fleet's rate is its long-run one. A node's rate is raised only by its own faults. When the whole fleet is in a
 * bad spell no one node is to blame, so that excess is reported with the interruptions, where it shortens intervals and
 * leaves every fault index alone.
 */
@Component(property = {"belay.name=recency", "belay.parameters="})
public final class RecencyModel implements FaultModel {
    /** The prior is worth one fault, in this much of a node's time. */
    private static final double PRIOR_MTBF = 90 * 86_400;

    /** Where nothing has been watched yet, the likeliest end of a job is a kill by hand or a time limit. */
    private static final double PRIOR_INTERRUPTION = 6 * 3600;

    @Override
    public Rates rates(List<NodeHistory> fleet, Instant now, Parameters parameters) {
        Stops faults = new Stops(fleet, Fault.Kind.NODE, now);
        Stops interruptions = new Stops(fleet, Fault.Kind.INTERRUPTION, now);
        double mean = longRun(faults, PRIOR_MTBF);
        Excitation excitation = new Excitation(faults, mean);
        double common = excitation.common();
        double usual = Math.min(common, excitation.usualCommon());
        Map<String, Double> nodes = new HashMap<>(2 * fleet.size());
        for (int node = 0; node < fleet.size(); node++) {
            nodes.put(fleet.get(node).node(), mean * (usual + excitation.own(node)));
        }
        double meanInterrupted = longRun(interruptions, PRIOR_INTERRUPTION);
        Excitation waves = new Excitation(interruptions, meanInterrupted);
        double faultShare = mean / (mean + meanInterrupted);
        List<Outage> outages = new ArrayList<>(faults.outages(faultShare));
        outages.addAll(interruptions.outages(1 - faultShare));
        return new Rates(
                mean, meanInterrupted * waves.common() / waves.usualCommon() + mean * (common - usual), nodes, outages);
    }

    /**
     * Fleets differ by orders of magnitude, so the prior gives way quickly. Were it to keep its weight, a hundred faults
     * in an hour would be averaged with three months that never happened.
     */
    private static double longRun(Stops stops, double priorSeconds) {
        double events = stops.count() + 1;
        return events / (stops.observed() + priorSeconds / (events * events));
    }
}
