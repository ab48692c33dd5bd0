package dev.belay.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.Belay;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.client.agent.Agents;
import dev.belay.client.agent.Sockets;
import dev.belay.itests.Patience;
import dev.belay.itests.Running;
import dev.belay.node.CheckpointInfo;
import dev.belay.node.Jobs;
import dev.belay.node.Node;
import dev.belay.node.Part;
import dev.belay.runtime.Setting;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** From a program's marker to {@code REPLICATED} with all of its file changed, against a Java job's commit. */
final class FilesCase implements Case {
    private static final JobKey FILES = JobKey.of("files");
    private static final Duration POLL = Duration.ofMillis(10);

    @Override
    public Figures run(Bench bench) throws IOException {
        State state = new State();
        bench.grid(2);
        Path file = bench.box.folder().resolve("ck");
        ProcessBuilder line = bench.box.command(
                "run", "--job", FILES.name(), "--state=ck", "--marker=ready", "--", "sh", "-c", "echo started; read _");
        line.environment()
                .put(
                        Setting.AGENT_SOCKET.variable(),
                        Sockets.of(bench.box.settings(), "node-1").toString());
        Running wrapper = bench.box.start(line).awaitOut("started");
        try (Belay belay = bench.connect("node-1");
                Node node = Agents.connect(bench.box.settings()).orElseThrow()) {
            Jobs jobs = node.service(Jobs.class);
            Figures figures = State.measure(
                    belay,
                    JobKey.of("commit"),
                    State.CODEC,
                    Bench.ON_REQUEST,
                    attempt -> bench.interleave(
                            "ms",
                            3,
                            () -> {
                                state.change(1.0);
                                write(state, file);
                                double millis = Bench.millis(() -> capture(jobs, file.resolveSibling("ready")));
                                assertThat(bench.replicated(FILES).sentBytes()).isGreaterThanOrEqualTo(State.BYTES);
                                return millis;
                            },
                            () -> Bench.millis(() -> attempt.checkpoint(state.cells, Level.REPLICATED))));
            wrapper.kill();
            Path written = Files.move(file, file.resolveSibling("written"));
            bench.box.start(line).awaitOut("started");
            assertThat(Files.mismatch(file, written))
                    .as("the first byte that was restored wrong")
                    .isNegative();
            return figures;
        }
    }

    private static void write(State state, Path file) throws IOException {
        ByteBuffer run = ByteBuffer.allocate(Part.CHUNK_BYTES);
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int start = 0; start < state.cells.length; start += State.RUN) {
                run.asDoubleBuffer().put(state.cells, start, State.RUN);
                out.write(run.array());
            }
        }
    }

    private static void capture(Jobs jobs, Path marker) throws IOException {
        long before = sequence(jobs);
        Files.writeString(marker, "");
        Patience.await().pollInSameThread().pollInterval(POLL).until(() -> sequence(jobs) > before);
    }

    private static long sequence(Jobs jobs) {
        List<CheckpointInfo> all = jobs.find(FILES).orElseThrow().checkpoints();
        return all.isEmpty() ? 0 : all.get(all.size() - 1).sequence();
    }
}
