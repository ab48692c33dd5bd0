package dev.belay.spi;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A job's failure, as a {@link RecoveryHandler} sees it. */
@ProviderType
public interface Incident {
    /** What ended the attempt. */
    enum Cause {
        /** The job's process failed on a node that is still up. */
        JOB_FAILED,
        /** The node was lost. */
        NODE_LOST,
        /** The node was stopped in good order. */
        NODE_STOPPED
    }

    /** A node that is up and meets the job's requirements, with its fault index and its running jobs. */
    record Candidate(String node, String domain, double faultIndex, int load) {}

    String job();

    /** Where the attempt ran. */
    String node();

    Cause cause();

    /** Failures since the job last committed a checkpoint, this one included. */
    int failures();

    /** How many of those failures were lost nodes. */
    int losses();

    /** How many failures in a row the user allows to be retried. */
    int retries();

    /** Where the job could run now; its own node is among them if it is up. */
    List<Candidate> candidates();
}
