package dev.belay.core.records;

import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Records;
import dev.belay.runtime.Table;
import dev.belay.spi.cluster.Ledger;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Gives other bundles their tables. */
@Component
public final class SealedRecords implements Records {
    private final Ledger ledger;
    private final NodeContext node;

    @Activate
    public SealedRecords(@Reference Ledger ledger, @Reference NodeContext node) {
        this.ledger = ledger;
        this.node = node;
    }

    @Override
    public <T extends Record> Table<T> table(String name, Class<T> type, int format) {
        return new SealedTable<>(ledger, node, name, type, format);
    }
}
