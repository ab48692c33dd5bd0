package dev.belay.node;

import dev.belay.api.JobKey;
import dev.belay.spi.Decision;
import org.osgi.annotation.versioning.ProviderType;

/** The recovery handlers, for a caller that owns its job's retries and cannot leave its node. */
@ProviderType
public interface Recovery {
    /**
     * What follows a failure of the job's own process: {@link Decision.RestartInPlace} or {@link Decision.GiveUp}.
     *
     * @param failures failures since the job last committed a checkpoint, this one included
     * @param retries how many failures in a row the user allows to be retried
     */
    Decision afterFailure(JobKey job, int failures, int retries);
}
