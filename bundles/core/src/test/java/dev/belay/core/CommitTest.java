package dev.belay.core;

import static dev.belay.core.TestJob.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.BelayException.Reason;
import dev.belay.api.Level;
import dev.belay.node.CheckpointInfo;
import dev.belay.node.Claim;
import dev.belay.node.Event;
import dev.belay.node.Part;
import dev.belay.node.Signal;
import dev.belay.node.Tiers;
import dev.belay.node.Upload;
import dev.belay.spi.cluster.Ledger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest {
    private final World world = new World();
    private final TestNode partner = world.node("b");
    private final TestNode owner = world.node("a", "b");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void killAtAnyStepLeavesTheLastCommitRestorable(boolean partnered) {
        int step = 0;
        for (boolean killed = true; killed; step++) {
            World fresh = new World();
            TestNode survivor = fresh.node("b");
            TestNode victim = partnered ? fresh.node("a", "b") : fresh.node("a");
            Wire.KilledAt wire = new Wire.KilledAt(step);
            victim.wire = wire;
            int acknowledged = 0;
            try {
                TestJob job = victim.takeOver();
                for (int next = 1; next <= 5; next++) {
                    fresh.now = fresh.now.plus(Duration.ofMinutes(4));
                    job.save(next);
                    acknowledged = next;
                }
                job.lease.suspend();
            } catch (Wire.Killed expected) {
                fresh.lose("a");
            }
            killed = wire.dead();
            TestJob next = survivor.takeOver();
            assertThat(next.restore()).as("killed at step %d", step).isBetween(acknowledged, acknowledged + 1);
            next.save(9);
            assertThat(survivor.takeOver().restore()).isEqualTo(9);
        }
        assertThat(step).isGreaterThan(50);
    }

    @Test
    void pausedOwnerCannotCommitAfterTakeover() {
        TestJob paused = owner.takeOver();
        paused.save(1);
        TestJob successor = partner.takeOver();
        assertThat(successor.restore()).isEqualTo(1);
        successor.save(2);

        refusal(Reason.SUPERSEDED, () -> paused.save(7));
        refusal(Reason.SUPERSEDED, () -> paused.lease.finish(OptionalLong.empty()));
        assertThat(paused.signals()).hasAtLeastOneElementOfType(Signal.Superseded.class);
        assertThat(partner.takeOver().restore()).isEqualTo(2);
    }

    @Test
    void ownerLearnsOfTakeoverWithoutCommitting() {
        TestJob job = owner.takeOver();
        partner.takeOver();
        owner.attempts.tick();
        assertThat(job.signals()).hasAtLeastOneElementOfType(Signal.Superseded.class);
    }

    @Test
    void attemptOfAnEarlierLifeCannotCommitAndLeavesNothing() {
        TestJob old = owner.takeOver();
        old.save(1);
        partner.claim(Claim.Start.FROM_SCRATCH, Claim.Flag.TAKE_OVER);
        refusal(Reason.SUPERSEDED, () -> old.save(2));
        assertThat(world.chunksAt("b") + world.chunksAt(World.DISK)).isZero();
    }

    @Test
    void writeThatIsSentTwiceCountsOnce() {
        owner.wire = new Wire() {
            @Override
            <T> T send(String request, Effect<T> effect) throws IOException {
                effect.apply();
                return effect.apply();
            }
        };
        TestJob job = owner.takeOver();
        job.save(1);
        job.save(2);
        assertThat(job.lease.grant().epoch()).isEqualTo(1);
        assertThat(partner.checkpoints()).extracting(CheckpointInfo::sequence).containsExactly(1L, 2L);
        assertThat(partner.takeOver().restore()).isEqualTo(2);
    }

    @Test
    void commitThatLandsAfterItWasGivenUpIsWhole() throws IOException {
        TestJob job = owner.takeOver();
        job.save(1);
        List<Wire.Effect<?>> delayed = new ArrayList<>();
        owner.wire = new Wire() {
            @Override
            <T> T send(String request, Effect<T> effect) throws IOException {
                if (request.startsWith("ledger")) {
                    delayed.add(effect);
                    throw new IOException("connection lost");
                }
                return effect.apply();
            }
        };
        refusal(Reason.UNREACHABLE, () -> job.save(2));
        refusal(Reason.UNREACHABLE, () -> job.save(3));
        delayed.get(0).apply();
        assertThat(partner.takeOver().restore()).isEqualTo(2);
    }

    @Test
    void outageOfTheLedgerFillsNoStore() {
        TestJob job = owner.takeOver();
        job.save(1);
        owner.wire = new Wire() {
            @Override
            <T> T send(String request, Effect<T> effect) throws IOException {
                if (request.startsWith("ledger")) {
                    throw new IOException("connection lost");
                }
                return effect.apply();
            }
        };
        IntStream.range(2, 9).forEach(step -> refusal(Reason.UNREACHABLE, () -> job.save(step)));
        assertThat(world.chunksAt("b")).isLessThanOrEqualTo(2 * (TestJob.CHUNKS + 1));
        owner.wire = new Wire();
        world.full.addAll(List.of("b", World.DISK));
        refusal(Reason.NOT_STORED, () -> job.save(9));
        assertThat(world.chunksAt("b")).isEqualTo(TestJob.CHUNKS + 1);
    }

    @Test
    void onlyChangedChunksAreSent() {
        TestJob job = owner.takeOver();
        assertThat(job.save(1).sentBytes()).isEqualTo(TestJob.state(1).length);
        assertThat(job.save(2).sentBytes()).isEqualTo(2 * Part.CHUNK_BYTES);
    }

    @Test
    void zerosCostNothing() {
        byte[] zeros = new byte[TestJob.state(1).length];
        assertThat(owner.takeOver().save(zeros, Level.REPLICATED).sentBytes()).isZero();
        assertThat(partner.takeOver().restoreState().orElseThrow()).isEqualTo(zeros);
    }

    @Test
    void fullPartnerSendsTheCheckpointToDisk() {
        TestJob job = owner.takeOver();
        job.save(1);
        assertThat(job.save(2).level()).isEqualTo(Level.REPLICATED);
        world.full.add("b");
        assertThat(job.save(3).level()).isEqualTo(Level.DURABLE);
        assertThat(job.notices()).contains("b's memory did not take the checkpoint: it is full");
        world.lose("b");
        assertThat(owner.takeOver().restore()).isEqualTo(3);
    }

    @Test
    void fullDiskKeepsThePreviousCheckpointAndMissesNoChange() {
        TestJob job = partner.takeOver();
        job.save(1);
        world.full.add(World.DISK);
        refusal(Reason.NOT_STORED, () -> job.save(2));
        assertThat(partner.checkpoints()).extracting(CheckpointInfo::sequence).containsExactly(1L);
        assertThat(partner.jobs().events()).extracting(Event::kind).contains("checkpoint-failed");
        world.full.clear();
        job.save(3);
        assertThat(owner.takeOver().restore()).isEqualTo(3);
    }

    @Test
    void storeThatForgotTheBaseIsSentEverything() {
        owner.tiers = Tiers.Choice.MEMORY;
        TestJob job = owner.takeOver();
        job.save(1);
        world.locations.get("b").clear();
        assertThat(job.save(2).sentBytes()).isEqualTo(TestJob.state(2).length);
        assertThat(partner.takeOver().restore()).isEqualTo(2);
    }

    @Test
    void everyPartnerGetsAWholeCopy() {
        TestNode third = world.node("c");
        owner.partnerNames = List.of("b", "c");
        TestJob job = owner.takeOver();
        job.save(1);
        assertThat(job.save(2).holders()).containsExactly("b", "c");
        world.lose("a");
        world.lose("b");
        assertThat(third.takeOver().restore()).isEqualTo(2);
    }

    @Test
    void checkpointWithAGapIsRefused() {
        try (Upload upload = owner.takeOver().lease.upload(OptionalLong.empty(), Level.REPLICATED)) {
            upload.write("state", 0, ByteBuffer.wrap(TestJob.state(1), 0, Part.CHUNK_BYTES));
            assertThat(refusal(Reason.INVALID, () -> upload.commit(TestJob.capture())))
                    .hasMessageContaining("chunk 1");
        }
        assertThat(owner.checkpoints()).isEmpty();
    }

    @Test
    void storesAndLedgerHoldNothingReadable() {
        owner.takeOver().save(1);
        Stream<byte[]> stored = Stream.concat(
                world.records.values().stream().map(Ledger.Entry::value),
                world.locations.values().stream()
                        .flatMap(shelves -> shelves.values().stream())
                        .flatMap(shelf -> shelf.values().stream()));
        assertThat(stored.map(bytes -> new String(bytes, StandardCharsets.ISO_8859_1)))
                .hasSizeGreaterThan(TestJob.CHUNKS)
                .noneMatch(
                        text -> text.contains("heat/42") || text.contains("state") || text.contains("\2".repeat(16)));
    }
}
