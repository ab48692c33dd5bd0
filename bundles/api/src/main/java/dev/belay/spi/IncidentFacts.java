package dev.belay.spi;

import java.util.List;

/** An {@link Incident} made of plain values, for hosts and tests. Components are added over time. */
public record IncidentFacts(
        String job,
        String node,
        Incident.Cause cause,
        int failures,
        int losses,
        int retries,
        List<Incident.Candidate> candidates)
        implements Incident {
    public IncidentFacts {
        candidates = List.copyOf(candidates);
    }

    /** An incident whose failures all had this cause. */
    public IncidentFacts(
            String job, String node, Incident.Cause cause, int failures, int retries, List<Candidate> candidates) {
        this(job, node, cause, failures, cause == Incident.Cause.NODE_LOST ? failures : 0, retries, candidates);
    }
}
