package dev.belay.itests.grid;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belay.itests.Patience;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.node.ProcessId;
import dev.belay.runtime.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LocalIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    private final Probe grid = new Probe(box);

    @Test
    void processThatInheritedARememberedPidIsLeftAlone() throws IOException {
        Running bystander = box.start(box.program(List.of("sleep", "600")));
        ProcessId id = ProcessId.of(bystander.pid()).orElseThrow();
        String earlier =
                "{\"scope\": \"%s\", \"pid\": %d, \"started\": %d}".formatted(id.scope(), id.pid(), id.started() - 1);
        Files.writeString(
                Files.createDirectory(box.home().resolve("local")).resolve("state.json"), """
                {"format": 1, "port": 0, "zooKeeper": %1$s, "nodes": [{"name": "node-1", "labels": [], "process": %1$s}]}
                """.formatted(earlier));
        assertThat(box.belay("local", "kill", "node-1").err()).contains("down already");
        box.belay("local", "down").ok();
        assertThat(bystander.process().isAlive()).isTrue();
    }

    @Test
    void homeOfARealClusterGetsNoLocalGrid() throws IOException {
        Files.writeString(box.home().resolve("belay.properties"), "zookeeper.connect=127.0.0.1:1");
        assertThat(box.belay("local", "up").err()).contains("sets zookeeper.connect");
    }

    @Test
    void submitNamesTheWayToAGrid() {
        assertThat(grid.submit("--wait", "true").err()).contains("belay local up");
    }

    @Test
    @Tag("external")
    void jobOutlivesDownAndUpWithNoFault() throws IOException {
        JsonNode nodes = box.belay("local", "up", "--nodes", "2", "--json").ok().json();
        assertThat(box.belay("local", "up", "--json").ok().json()).isEqualTo(nodes);
        Path gate = box.home().resolve("gate");
        grid.writeCounter(gate);
        grid.submit("--job count --retries 0 --input seed --state ck", "sh count.sh")
                .ok();
        grid.awaitCheckpoint("count", 1);

        box.belay("local", "down").ok();
        assertThat(box.home().resolve(Settings.LOCAL_GRID)).doesNotExist();
        nodes.forEach(node -> assertThat(ProcessId.of(node.get("pid").asLong())).isEmpty());
        Files.createFile(gate);
        box.belay("local", "up", "--nodes", "2").ok();

        assertThat(box.belay("grid", "collect", "count").ok().err()).contains("from disk", "resumed at 3");
        assertThat(box.folder().resolve("sum")).content().startsWith("140524 ");
        assertThat(box.folder().resolve("ck")).doesNotExist();
        assertThat(grid.faults()).isEmpty();
    }

    @Test
    @Tag("external")
    void taskDiesWithItsAgentAndTheJobWaitsForItsOnlyNode() throws IOException {
        JsonNode nodes = box.belay("local", "up", "--nodes", "2", "--json").ok().json();
        Path gate = box.home().resolve("gate");
        grid.writeCounter(gate);
        Running waiter = grid.startSubmit("--wait --job count --require node-2 --input seed --state ck", "sh count.sh");
        grid.awaitCheckpoint("count", 1);
        ProcessId program = ProcessId.of(
                        Long.parseLong(Files.readString(Path.of(gate + ".pid")).strip()))
                .orElseThrow();

        ProcessHandle.of(nodes.get(1).get("pid").asLong()).orElseThrow().destroyForcibly();
        Patience.await().until(program::knownDead);
        waiter.awaitErr("no node that is up has the label 'node-2'");
        Files.createFile(gate);
        box.belay("local", "start", "node-2").ok();

        assertThat(waiter.await().ok().err()).contains("resumed at 3");
        assertThat(box.folder().resolve("sum")).hasContent("140524 node-2");
        Patience.await().untilAsserted(() -> assertThat(grid.faults()).isEqualTo(Map.of("node-2", 1)));
    }

    @Test
    @Tag("external")
    void jobOfASilentNodeMovesAndItsOldAttemptEndsWhenTheNodeWakes() throws IOException {
        box.env("BELAY_DETECTION_TIMEOUT", "6s");
        JsonNode nodes = box.belay("local", "up", "--json").ok().json();
        Path gate = box.home().resolve("gate");
        grid.writeCounter(gate);
        grid.submit("--job filler --require node-1", "exec sleep 600").ok();
        Running waiter = grid.startSubmit("--wait --job count --input seed --state ck", "sh count.sh");
        String silent = grid.awaitCheckpoint("count", 1);
        assertThat(silent).isIn("node-2", "node-3");
        String spare = silent.equals("node-2") ? "node-3" : "node-2";
        ProcessId program = ProcessId.of(
                        Long.parseLong(Files.readString(Path.of(gate + ".pid")).strip()))
                .orElseThrow();

        String agent = nodes.get(silent.equals("node-2") ? 1 : 2).get("pid").asText();
        signal("STOP", agent);
        try {
            Patience.await().until(() -> grid.find("count").orElseThrow().node().equals(spare));
        } finally {
            signal("CONT", agent);
        }
        Patience.await().until(program::knownDead);
        Files.createFile(gate);
        waiter.await().ok();
        assertThat(box.folder().resolve("sum")).hasContent("140524 " + spare);
    }

    private void signal(String name, String pid) {
        box.start(box.program(List.of("sh", "-c", "kill -s $0 $1", name, pid)))
                .await()
                .ok();
    }
}
