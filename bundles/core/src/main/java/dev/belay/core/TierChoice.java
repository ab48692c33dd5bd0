package dev.belay.core;

import dev.belay.core.upkeep.Chore;
import dev.belay.node.Tiers;
import dev.belay.runtime.Caller;
import dev.belay.runtime.Desk;
import dev.belay.runtime.Events;
import dev.belay.runtime.Records;
import dev.belay.runtime.Table;
import dev.belay.runtime.Threads;
import dev.belay.spi.cluster.Subscription;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** The cluster's choice of tiers, kept in the ledger and followed by every node. */
@Component(service = {Desk.class, TierChoice.class})
public final class TierChoice implements Desk<Tiers> {
    private static final String KEY = "cluster";

    record Stored(Tiers.Choice choice) {}

    private final ExecutorService reader = Executors.newCachedThreadPool(Threads.named("tiers"));
    private final Table<Stored> table;
    private final Events events;
    private final Subscription watch;
    private volatile Tiers.Choice choice = Tiers.Choice.BOTH;

    @Activate
    public TierChoice(@Reference Records records, @Reference Events events) {
        this.table = records.table("tiers", Stored.class, 1);
        this.events = events;
        Chore refresh = new Chore(reader, this::read);
        this.watch = table.watch(KEY, refresh::request);
        refresh.request();
    }

    @Deactivate
    void stop() {
        watch.close();
        Threads.stop(reader);
    }

    /** The last known choice. */
    Tiers.Choice choice() {
        return choice;
    }

    @Override
    public Class<Tiers> type() {
        return Tiers.class;
    }

    @Override
    public Tiers open(Caller caller) {
        return new Tiers() {
            @Override
            public Choice current() {
                return read();
            }

            @Override
            public void use(Choice chosen) {
                caller.requireOperator("change the tiers");
                table.update(KEY, old -> Optional.of(new Stored(chosen)));
                read();
                events.record(
                        "tiers",
                        "",
                        caller.user() + " chose the tiers: " + chosen.name().toLowerCase(Locale.ROOT));
            }
        };
    }

    private synchronized Tiers.Choice read() {
        choice = table.read(KEY).map(Stored::choice).orElse(Tiers.Choice.BOTH);
        return choice;
    }
}
