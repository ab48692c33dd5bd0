package dev.belay.hazelcast.holder;

import dev.belay.runtime.Sizes;
import dev.belay.spi.cluster.Member;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How many bytes a member lends. */
public final class Budget {
    private static final Logger LOG = LoggerFactory.getLogger(Budget.class);

    /** Direct memory that is left for connections and files. */
    private static final long MAX_RESERVE = 1L << 30;

    private Budget() {}

    /**
     * The setting, or else a third of the machine, within what the JVM may take off the heap. By default an embedded
     * node leaves half of that to its host, whose jobs keep their snapshots there.
     */
    public static long of(OptionalLong setting, Member.Role role, long machine, long directLimit) {
        if (role == Member.Role.VISITOR) {
            return 0;
        }
        long possible = directLimit - Math.min(MAX_RESERVE, directLimit / 4);
        if (setting.isEmpty()) {
            return Math.min(machine / 3, role == Member.Role.AGENT ? possible : directLimit / 2);
        }
        if (setting.getAsLong() > possible) {
            LOG.warn(
                    "memory.budget is {}, but this JVM can lend only {}; raise -XX:MaxDirectMemorySize",
                    Sizes.format(setting.getAsLong()),
                    Sizes.format(possible));
        }
        return Math.min(setting.getAsLong(), possible);
    }
}
