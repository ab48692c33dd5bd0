package dev.belay.hazelcast.grid;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.cluster.MembershipListener;
import dev.belay.spi.cluster.Membership;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * Evicts a member ahead of its timeout when its process is gone: Hazelcast has dropped it, it said no goodbye, and its
 * machine refuses connections to the address that it still advertises. One that is silent may only be slow.
 */
final class Suspicion implements MembershipListener {
    private final Set<UUID> leaving = ConcurrentHashMap.newKeySet();
    private final Membership membership;
    private final Executor probes;

    Suspicion(Membership membership, Executor probes) {
        this.membership = membership;
        this.probes = probes;
    }

    void goodbye(UUID member) {
        leaving.add(member);
    }

    @Override
    public void memberAdded(MembershipEvent event) {}

    @Override
    public void memberRemoved(MembershipEvent event) {
        String boot = event.getMember().getAttribute(GridConfig.BOOT);
        Address address = event.getMember().getAddress();
        if (!leaving.remove(event.getMember().getUuid())) {
            probes.execute(() -> {
                if (advertises(boot, address) && Addresses.refuses(address) && advertises(boot, address)) {
                    membership.evict(boot);
                }
            });
        }
    }

    private boolean advertises(String boot, Address address) {
        return membership.members().stream()
                .anyMatch(member ->
                        member.boot().equals(boot) && Addresses.of(member).equals(Optional.of(address)));
    }
}
