package dev.belay.core;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Setting;
import dev.belay.spi.cluster.Member;
import dev.belay.spi.cluster.Membership;
import dev.belay.spi.store.CheckpointStore;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps a node out of a cluster whose disk tier it does not share, as its durable checkpoints would die with it. */
@Component(immediate = true)
public final class SharedDisk {
    private static final String ATTRIBUTE = "disk.id";

    @Activate
    public SharedDisk(
            @Reference(target = NodeContext.ZOOKEEPER) NodeContext node,
            @Reference Membership membership,
            @Reference(target = "(belay.tier=disk)") CheckpointStore disk) {
        String own = disk.location();
        for (Member member : membership.members()) {
            if (!member.attributes().getOrDefault(ATTRIBUTE, own).equals(own)) {
                throw new BelayException(
                        Reason.INVALID,
                        node.settings().path(Setting.DISK_DIR) + " is not the folder that node " + member.name()
                                + " keeps checkpoints in; set disk.dir to a folder that all nodes share");
            }
        }
        membership.advertise(ATTRIBUTE, own);
    }
}
