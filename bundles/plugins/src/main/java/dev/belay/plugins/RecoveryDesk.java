package dev.belay.plugins;

import dev.belay.api.JobKey;
import dev.belay.node.Recovery;
import dev.belay.runtime.Caller;
import dev.belay.runtime.Desk;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Policies;
import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.IncidentFacts;
import dev.belay.spi.cluster.Member;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Asks the recovery handlers for a caller that stays on this node. */
@Component(service = Desk.class)
public final class RecoveryDesk implements Desk<Recovery> {
    private final Policies policies;
    private final Member self;

    @Activate
    public RecoveryDesk(@Reference Policies policies, @Reference NodeContext node) {
        this.policies = policies;
        this.self = node.self();
    }

    @Override
    public Class<Recovery> type() {
        return Recovery.class;
    }

    @Override
    public Recovery open(Caller caller) {
        return this::afterFailure;
    }

    private Decision afterFailure(JobKey job, int failures, int retries) {
        List<Incident.Candidate> here = List.of(new Incident.Candidate(self.name(), self.domain(), 1, 0));
        Decision decision = policies.recover(
                        new IncidentFacts(job.name(), self.name(), Incident.Cause.JOB_FAILED, failures, retries, here))
                .map(Policies.Answer::value)
                .orElse(new Decision.GiveUp("no recovery handler would restart it"));
        return decision instanceof Decision.Relocate move ? new Decision.RestartInPlace(move.after()) : decision;
    }
}
