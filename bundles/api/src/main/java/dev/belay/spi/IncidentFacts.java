package dev.belay.spi;

import java.util.List;

/** An {@link Incident} made of plain values, for hosts and tests. Components are added over time. */
public record IncidentFacts(
        String job, String node, Incident.Cause cause, int failures, int retries, List<Incident.Candidate> candidates)
        implements Incident {
    public IncidentFacts {
        candidates = List.copyOf(candidates);
    }
}
