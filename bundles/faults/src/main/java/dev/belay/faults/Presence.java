package dev.belay.faults;

import com.sun.management.OperatingSystemMXBean;
import dev.belay.api.BelayException;
import dev.belay.node.Faults;
import dev.belay.runtime.Folders;
import dev.belay.runtime.Ids;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.PrivateFiles;
import dev.belay.runtime.Records;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Table;
import dev.belay.spi.cluster.Member;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's own entries: that it runs, what it does, and that it stopped in good order. */
final class Presence {
    private static final Logger LOG = LoggerFactory.getLogger(Presence.class);
    private static final Duration BUSY_PERIOD = Duration.ofMinutes(1);
    private static final Duration IDLE_PERIOD = Duration.ofMinutes(10);

    /** A node's last word. Its time is the best guess at a loss that nobody saw. */
    public record Status(String name, Faults.Activity activity) {}

    private final Member self;
    private final List<String> aliases;
    private final boolean blamable;
    private final Path excuses;
    private final Histories histories;
    private final Table<Status> statuses;
    private final AtomicInteger jobs = new AtomicInteger();
    private final AtomicLong checkpoints = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private Faults.@Nullable Activity written;
    private String stay = "";
    private boolean stopped;

    Presence(NodeContext node, Histories histories, Records records) {
        this.self = node.self();
        this.aliases = node.settings().list(Setting.NODE_ALIASES);
        this.blamable = self.role() == Member.Role.AGENT
                || (self.role() == Member.Role.EMBEDDED && node.settings().isSet(Setting.NODE_NAME));
        this.excuses = node.settings().home().resolve("stopped").resolve(Ids.of(self.name()));
        this.histories = histories;
        this.statuses = records.table("node-status", Status.class, 1);
    }

    void count(int running, int taken, long size) {
        jobs.set(running);
        checkpoints.addAndGet(taken);
        bytes.addAndGet(size);
    }

    List<Status> statuses() {
        return statuses.all();
    }

    Optional<Instant> lastSeen(String node) {
        return statuses.read(node).map(status -> status.activity().time());
    }

    /** Opens a stay unless this boot has one: at the start, and after the node was taken for lost. */
    synchronized void join(Instant now) {
        if (!blamable || stopped) {
            return;
        }
        NodeRecord.Stay fresh = new NodeRecord.Stay(Ids.random(), self.boot(), now);
        stay = histories
                .read(self.name())
                .flatMap(node -> node.stay(self.boot()))
                .orElse(fresh)
                .id();
        if (stay.equals(fresh.id())) {
            excuse(now);
            histories.change(self.name(), node -> node.joined(fresh, self.domain(), aliases));
        }
    }

    /** Whether this node should have a stay, and the copy shows none. */
    boolean missing(Histories.View view) {
        NodeRecord node = view.nodes().get(self.name());
        return blamable && (node == null || node.stay(self.boot()).isEmpty());
    }

    /** Writes the status if it is due: each minute while it changes, and otherwise every ten. */
    synchronized void report(Instant now) {
        boolean busy = written == null || written.jobs() != jobs.get() || checkpoints.get() > 0;
        if (blamable
                && !stopped
                && (written == null || now.isAfter(written.time().plus(busy ? BUSY_PERIOD : IDLE_PERIOD)))) {
            write(now);
        }
    }

    /** If the ledger cannot be told, a file is left for the next boot, which takes the blame back. */
    synchronized void stop(Instant now) {
        if (!blamable || stopped) {
            return;
        }
        stopped = true;
        try {
            histories.change(self.name(), node -> node.stopped(self.boot(), now));
            if (checkpoints.get() > 0) {
                write(now);
            }
        } catch (BelayException unreachable) {
            try {
                Files.write(PrivateFiles.folder(excuses).resolve(self.boot() + "." + stay), new byte[0]);
            } catch (IOException e) {
                LOG.warn("this stop may count as a fault, since it could not be recorded: {}", e.toString());
            }
        }
    }

    private void excuse(Instant now) {
        try {
            for (String name : Folders.names(excuses)) {
                String[] bootAndStay = name.split("\\.", -1);
                Instant time = Span.earlier(
                        now, Files.getLastModifiedTime(excuses.resolve(name)).toInstant());
                if (bootAndStay.length == 2) {
                    histories.change(self.name(), node -> node.stopped(bootAndStay[0], time)
                            .excused(bootAndStay[1]));
                    Files.deleteIfExists(excuses.resolve(name));
                }
            }
        } catch (IOException e) {
            LOG.warn("cannot read {}: {}", excuses, e.toString());
        }
    }

    /** The same activity for this node, with what it has not written yet. */
    Faults.Activity current(Optional<Faults.Activity> stored, Instant now) {
        return sum(stored, now, checkpoints.get(), bytes.get());
    }

    private void write(Instant now) {
        long taken = checkpoints.get();
        long size = bytes.get();
        written = statuses.update(
                        self.name(),
                        stored -> stored.isPresent()
                                        && stored.get().activity().time().equals(now)
                                ? stored
                                : Optional.of(
                                        new Status(self.name(), sum(stored.map(Status::activity), now, taken, size))))
                .orElseThrow()
                .activity();
        checkpoints.addAndGet(-taken);
        bytes.addAndGet(-size);
    }

    private Faults.Activity sum(Optional<Faults.Activity> stored, Instant now, long taken, long size) {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return new Faults.Activity(
                now,
                system.getAvailableProcessors(),
                system.getTotalMemorySize(),
                system.getSystemLoadAverage(),
                jobs.get(),
                taken + stored.map(Faults.Activity::checkpoints).orElse(0L),
                size + stored.map(Faults.Activity::bytes).orElse(0L));
    }
}
