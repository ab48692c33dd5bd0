package dev.belay.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.Belay;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.itests.Patience;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Memory after 20 checkpoints that each change 5%, against the state's size; or an idle agent's, against 200 MiB. */
enum MemoryCase implements Case {
    /** The off-heap memory that the job's process has taken. */
    JOB,
    /** How much the partner's resident memory has grown, its heap and compiled code included. */
    PARTNER,
    /** An agent's resident memory before any job. */
    IDLE;

    private static final double MIB = 1 << 20;

    @Override
    public Figures run(Bench bench) throws IOException {
        bench.grid(2);
        long partner = bench.pid("node-2");
        double idle = resident(partner);
        if (this == IDLE) {
            return new Figures("MiB", List.of(idle), List.of(200.0));
        }
        State state = new State();
        JobKey key = JobKey.of("memory");
        double before = offHeapAfterCollection();
        try (Belay belay = bench.connect("node-1")) {
            return State.measure(belay, key, State.CODEC, Bench.ON_REQUEST, attempt -> {
                // The first checkpoint is retained until it has been flushed.
                attempt.checkpoint(state.cells, Level.REPLICATED);
                Patience.await().until(() -> bench.replicated(key).level() == Level.DURABLE);
                for (int i = 0; i < 20; i++) {
                    state.change(0.05);
                    attempt.checkpoint(state.cells, Level.REPLICATED);
                }
                double used = this == JOB ? offHeap() - before : resident(partner) - idle;
                assertThat(bench.replicated(key).holders()).contains("node-2");
                state.check(attempt);
                return new Figures("MiB", List.of(used), List.of(State.BYTES / MIB));
            });
        }
    }

    /** Earlier cases' snapshots must be gone, or this job would take them over and seem to need nothing. */
    private static double offHeapAfterCollection() {
        Patience.await().until(() -> {
            System.gc();
            return offHeap() < State.BYTES / MIB / 2;
        });
        return offHeap();
    }

    private static double offHeap() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum()
                / MIB;
    }

    private static double resident(long pid) throws IOException {
        String status = Files.readString(Path.of("/proc", Long.toString(pid), "status"));
        return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1024.0;
    }
}
