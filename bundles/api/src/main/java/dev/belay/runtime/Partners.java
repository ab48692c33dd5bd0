package dev.belay.runtime;

import dev.belay.spi.cluster.Member;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** Who holds whose checkpoints. */
@ProviderType
public interface Partners {
    /** The members that should hold this node's checkpoints now, each in another domain; empty if there is none. */
    List<Member> partners();

    /** The names of the partners of each node that has any, by its name. */
    Map<String, List<String>> all();

    /** The expected time between faults that take a node and all its partners at once. */
    Duration meanTimeToLoss();
}
