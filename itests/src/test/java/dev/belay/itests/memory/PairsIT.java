package dev.belay.itests.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belay.itests.Patience;
import dev.belay.itests.Result;
import dev.belay.itests.Sandbox;
import dev.belay.runtime.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PairsIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    @Test
    void killedNodeIsEvictedAheadOfItsTimeoutAndItsPartnerIsPairedAnew() {
        // Far beyond the test's patience, so only an eviction can remove the node.
        box.env(Setting.DETECTION_TIMEOUT.variable(), "30m");
        box.belay("local", "up", "--nodes", "3").ok();
        Patience.await().until(() -> partners().size() == 3 && !partners().containsValue(""));
        assertThat(box.belay("pairs").ok().out()).contains("shares no domain", "Policy: diverse", "simulated losses");

        box.belay("local", "kill", "node-1").ok();
        Patience.await().until(() -> partners().equals(Map.of("node-2", "node-3", "node-3", "node-2")));
    }

    @Test
    void countsDoubleFailuresOnATrace() throws IOException {
        Files.writeString(box.folder().resolve("faults.csv"), """
                node,start,end
                n00,2024-01-01 10:00,2024-01-01 12:00
                n01,2024-01-01 11:00,2024-01-01 13:00
                n06,2024-03-01 10:00,2024-03-01 12:00
                n05,2024-03-01 11:00,2024-03-01 13:00
                """);
        JsonNode rows = box.belay("pairs", "faults.csv", "--nodes=64", "--seeds=3", "--json")
                .ok()
                .json();
        assertThat(rows.findValuesAsText("policy")).containsExactly("diverse", "mirror", "reliability", "ring");
        assertThat(rows.findValues("doubleFailures"))
                .extracting(JsonNode::asDouble)
                .containsExactly(0.0, 1.0, 0.0, 2.0);
        assertThat(rows.findValues("seeds")).extracting(JsonNode::asInt).containsExactly(3, 1, 1, 1);

        Result misused = box.belay("pairs", "faults.csv", "--nodes=3");
        assertThat(misused.exit()).isEqualTo(2);
        assertThat(misused.err()).contains("no fewer than the 4 that the trace names");
    }

    private Map<String, String> partners() {
        Map<String, String> partners = new HashMap<>();
        box.belay("pairs", "--json")
                .ok()
                .json()
                .get("nodes")
                .forEach(node -> partners.put(
                        node.get("name").asText(), node.at("/partners/0").asText()));
        return partners;
    }
}
