package dev.belay.core.attempt;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.core.job.Checkpoint;
import dev.belay.core.job.JobRecord;
import dev.belay.core.node.Site;
import dev.belay.core.records.Pause;
import dev.belay.core.restore.Manifests;
import dev.belay.core.upkeep.Chore;
import dev.belay.core.upkeep.Sweeper;
import dev.belay.node.Claim;
import dev.belay.node.Lease;
import dev.belay.spi.cluster.Member;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The attempts that run through this node. */
public final class Attempts {
    private static final Duration SUSPEND_WAIT = Duration.ofSeconds(10);

    private final Set<AttemptLease> leases = ConcurrentHashMap.newKeySet();
    private final AtomicInteger checkpoints = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();
    private final Site site;
    private volatile boolean draining;

    public Attempts(Site site) {
        this.site = site;
    }

    public Lease claim(String user, Claim claim) {
        if (draining) {
            throw new BelayException(
                    Reason.UNREACHABLE, "node " + site.node().self().name() + " is stopping");
        }
        Claimer.Claimed claimed = new Claimer(site, user, claim).claim();
        AttemptLease lease = new AttemptLease(site, claim, claimed, this);
        leases.add(lease);
        JobRecord record = claimed.fence().last();
        if (claimed.replaced()
                        .filter(old -> old.job().shelf().equals(record.job().shelf()))
                        .isEmpty()
                && !record.job().discarded().isEmpty()) {
            Sweeper sweeper = new Sweeper(site, new Manifests(site));
            new Chore(site.background(), () -> {
                        claimed.replaced().ifPresent(sweeper::discard);
                        sweeper.sweepDisk(record);
                    })
                    .request();
        }
        return lease;
    }

    public void tick() {
        leases.forEach(AttemptLease::tick);
        site.services()
                .faults()
                .ifPresent(faults -> faults.activity(leases.size(), checkpoints.getAndSet(0), bytes.getAndSet(0)));
    }

    public void reconsider() {
        leases.forEach(AttemptLease::reconsider);
    }

    /** An agent's jobs outlive it. Those inside this process are asked to suspend. Either way they are flushed. */
    public void drain() {
        draining = true;
        if (site.node().self().role() != Member.Role.AGENT) {
            leases.forEach(AttemptLease::askToSuspend);
            long deadline = System.nanoTime() + SUSPEND_WAIT.toNanos();
            while (!leases.isEmpty() && System.nanoTime() - deadline < 0) {
                Pause.millis(10);
            }
        }
        leases.stream()
                .map(lease -> CompletableFuture.runAsync(lease::detach, site.background()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    void committed(Checkpoint checkpoint) {
        checkpoints.incrementAndGet();
        bytes.addAndGet(checkpoint.sentBytes());
    }

    void left(AttemptLease lease) {
        leases.remove(lease);
    }
}
