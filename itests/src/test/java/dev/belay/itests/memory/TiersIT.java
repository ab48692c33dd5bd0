package dev.belay.itests.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.Belay;
import dev.belay.api.Codec;
import dev.belay.api.Job;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.api.RunOptions;
import dev.belay.api.Tier;
import dev.belay.client.agent.Agents;
import dev.belay.itests.Patience;
import dev.belay.itests.Sandbox;
import dev.belay.launcher.EmbeddedNode;
import dev.belay.node.CheckpointInfo;
import dev.belay.node.Jobs;
import dev.belay.node.Node;
import dev.belay.runtime.Setting;
import dev.belay.spi.cluster.Member;
import dev.belay.spi.store.CheckpointStore;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.osgi.framework.FrameworkUtil;

/** What becomes of a running job's checkpoints as its holders go and the tiers change. The job is on node-1. */
@Tag("external")
class TiersIT {
    private static final JobKey KEY = JobKey.of("tiers");
    private static final Codec<long[]> CODEC = Codec.of(long[].class);
    private static final RunOptions ON_REQUEST = RunOptions.DEFAULTS.withPolicy("fixed:every=1d");

    @RegisterExtension
    final Sandbox box = new Sandbox();

    private final long[] state = new SplittableRandom(1).longs(100_000).toArray();

    @Test
    void lostCopiesAreMadeAgainAndDiskServesWhenNoMemoryIsLeft() {
        box.belay("local", "up").ok();
        box.belay("tiers", "memory").ok();
        run(attempt -> {
            attempt.checkpoint(state, Level.REPLICATED);
            String first = partner();
            box.belay("local", "kill", first).ok();
            Patience.await().until(() -> !partner().equals(first) && !partner().isEmpty());
            assertThat(newest().level()).isEqualTo(Level.REPLICATED);

            box.belay("local", "kill", partner()).ok();
            Patience.await().until(() -> newest().level() == Level.DURABLE);
            assertThat(attempt.restore().orElseThrow()).isEqualTo(state);
            assertThat(attempt.restoredFrom().orElseThrow().tier()).isEqualTo(Tier.DISK);
            return state;
        });
    }

    @Test
    void storeIsFlushedBeforeItsBundleStopsAndTiersChangeUnderAJob() {
        box.belay("local", "up", "--nodes", "1").ok();
        box.belay("tiers", "disk").ok();
        try (EmbeddedNode holder =
                EmbeddedNode.start(box.settings().with(Setting.NODE_NAME, "holder"), Member.Role.EMBEDDED)) {
            Patience.await().until(() -> box.belay("nodes", "--json")
                    .ok()
                    .json()
                    .findValues("partners")
                    .toString()
                    .contains("holder"));
            run(attempt -> {
                attempt.checkpoint(state, Level.REPLICATED);
                assertThat(newest().holders()).isEmpty();
                box.belay("tiers", "memory").ok();
                state[0]++;
                long sequence = attempt.checkpoint(state, Level.REPLICATED);
                assertThat(newest().level()).isEqualTo(Level.REPLICATED);

                CheckpointStore memory = holder.container().services(CheckpointStore.class).stream()
                        .map(service -> service.instance())
                        .filter(store -> store.tier() == Tier.MEMORY)
                        .findFirst()
                        .orElseThrow();
                FrameworkUtil.getBundle(memory.getClass()).stop();
                // The job may already have repeated the checkpoint, which sends nothing only if it was flushed.
                assertThat(newest())
                        .matches(kept -> kept.level() == Level.DURABLE
                                && (kept.sequence() == sequence || kept.sentBytes() == 0));
                return state;
            });
        }
    }

    private void run(Job<long[], long[]> job) {
        try (Belay belay = Belay.connect(box.home())) {
            belay.run(KEY, CODEC, CODEC, ON_REQUEST, job).orElseThrow();
        }
    }

    private String partner() {
        return newest().holders().stream().findFirst().orElse("");
    }

    private CheckpointInfo newest() {
        try (Node node = Agents.connect(box.settings()).orElseThrow()) {
            List<CheckpointInfo> all =
                    node.service(Jobs.class).find(KEY).orElseThrow().checkpoints();
            return all.get(all.size() - 1);
        }
    }
}
