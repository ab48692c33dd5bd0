package dev.belay.itests.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.belay.api.BelayException;
import dev.belay.client.agent.Agents;
import dev.belay.itests.Patience;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.node.Event;
import dev.belay.node.Faults;
import dev.belay.node.Jobs;
import dev.belay.node.Node;
import dev.belay.node.Plugins;
import dev.belay.runtime.Setting;
import dev.belay.spi.Fault;
import dev.belay.spi.RecoveryHandler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who is blamed, and what follows, on a grid with real kills. */
@Tag("external")
class ClusterIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    @Test
    void onlyAKillIsAFaultAndAnOutsideHandlerDecidesWhatFollows() throws IOException {
        box.env("BELAY_DETECTION_TIMEOUT", "6s");
        box.belay("local", "up", "--nodes", "2").ok();
        String handler = "public Optional<Decision> decide(Incident incident, Parameters parameters) {"
                + " return Optional.of(new Decision.GiveUp(\"outside rule on \" + incident.node())); }";
        Path jar = Files.write(
                box.folder().resolve("strict.jar"),
                Jars.build(box.folder(), RecoveryHandler.class, "strict", handler, ""));
        box.belay("policy", "install", jar.toString()).ok();
        box.belay("policy", "use", "strict").ok();

        Path started = box.home().resolve("started");
        Running job = box.start(
                "submit", "--wait", "--require", "node-1", "--", "sh", "-c", "touch " + started + "; exec sleep 600");
        Patience.await().until(() -> Files.exists(started));
        box.belay("local", "kill", "node-1").ok();
        assertThat(job.await().err()).contains("outside rule on node-1");
        Patience.await().until(() -> faults().size() == 1);

        box.belay("local", "start", "node-1").ok();
        List<Plugins.PolicyInfo> policies =
                ask("node-1", node -> node.service(Plugins.class).list());
        assertThat(policies).anyMatch(info -> info.name().equals("strict") && info.active());
        List<Fault> killed = faults();
        assertThat(killed).singleElement().matches(fault -> fault.node().equals("node-1") && fault.end() != null);

        String zooKeeper = new ObjectMapper()
                .readTree(box.home().resolve("local/state.json").toFile())
                .at("/zooKeeper/pid")
                .asText();
        signal("STOP", zooKeeper);
        try {
            Patience.await().during(Duration.ofSeconds(10)).untilAsserted(() -> assertThatThrownBy(this::faults)
                    .isInstanceOf(BelayException.class));
        } finally {
            signal("CONT", zooKeeper);
        }
        Patience.await().ignoreExceptions().during(Duration.ofSeconds(20)).until(() -> faults().equals(killed));

        box.belay("local", "down").ok();
        box.belay("local", "up", "--nodes", "2").ok();
        Patience.await().during(Duration.ofSeconds(5)).until(() -> faults().equals(killed));
        List<Event> events = ask("node-2", node -> node.service(Jobs.class).events());
        assertThat(events).filteredOn(event -> event.kind().equals("fault")).hasSize(1);
    }

    private void signal(String name, String pid) {
        box.start(box.program(List.of("sh", "-c", "kill -" + name + " " + Long.parseLong(pid))))
                .await()
                .ok();
    }

    private List<Fault> faults() {
        return ask("node-2", node -> Faults.histories(node.service(Faults.class))).stream()
                .flatMap(history -> history.faults().stream())
                .toList();
    }

    private <T> T ask(String name, Function<Node, T> question) {
        try (Node node =
                Agents.connect(box.settings().with(Setting.NODE_NAME, name)).orElseThrow()) {
            return question.apply(node);
        }
    }
}
