package dev.belay.disk.ledger;

import dev.belay.runtime.NodeContext;
import dev.belay.spi.cluster.Member;
import dev.belay.spi.cluster.Membership;
import dev.belay.spi.cluster.Subscription;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** With the ledger in a folder, a node knows of no other, and so never takes one for dead. */
@Component(service = Membership.class)
public final class SoloMembership implements Membership {
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private final AtomicReference<Member> self;

    @Activate
    public SoloMembership(@Reference(target = NodeContext.FOLDER) NodeContext node) {
        this.self = new AtomicReference<>(node.self());
    }

    @Override
    public Member self() {
        return Objects.requireNonNull(self.get());
    }

    @Override
    public List<Member> members() {
        return List.of(self());
    }

    /** Other processes use the same folder unseen, so their absence proves nothing. */
    @Override
    public boolean trusted() {
        return false;
    }

    @Override
    public void advertise(String key, String value) {
        self.updateAndGet(member -> member.with(key, value));
        watchers.forEach(Runnable::run);
    }

    @Override
    public void evict(String boot) {}

    @Override
    public Subscription watch(Runnable changed) {
        watchers.add(changed);
        return () -> watchers.remove(changed);
    }
}
