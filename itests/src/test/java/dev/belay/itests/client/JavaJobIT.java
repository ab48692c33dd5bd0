package dev.belay.itests.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.runtime.Setting;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaJobIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    private String arrays = "3";
    private String length = "300000";
    private List<String> options = List.of("-XX:TieredStopAtLevel=1");

    @Test
    void embeddedJobRefusesARivalAndResumesFromDiskAfterAKill() {
        Running first = start("embed", "", 3).awaitOut("waiting");
        assertThat(start("embed", "", 0).await().err()).contains("BelayException", "'walk'");
        assertThat(first.process().isAlive()).isTrue();
        first.kill();
        assertThat(start("embed", "", 0).await().ok().out()).contains("step 3 from DISK", undisturbed());
    }

    @Test
    void jobOfAKilledNodeResumesFromItsPartnersMemory() {
        box.belay("local", "up", "--nodes", "2").ok();
        Running first = start("connect", "node-1", 3).awaitOut("waiting on node-1");
        first.kill();
        box.belay("local", "kill", "node-1").ok();
        assertThat(start("connect", "node-2", 0).await().ok().out())
                .contains("step 3 from MEMORY on node-2", undisturbed());
    }

    @Test
    @Tag("external")
    void embeddedJobResumesFromItsPartnersMemory() {
        box.belay("local", "up", "--nodes", "2").ok();
        start("embed", "host-a", 3).awaitOut("waiting on host-a").kill();
        assertThat(start("embed", "host-b", 0).await().ok().out())
                .contains("step 3 from MEMORY on host-b", undisturbed());
    }

    @ParameterizedTest
    @ValueSource(strings = {"embed", "connect"})
    @Tag("external")
    void pausedOwnerCannotCommitAfterTakeover(String way) throws IOException {
        box.env(Setting.DETECTION_TIMEOUT.variable(), "3s");
        if (way.equals("connect")) {
            box.startAgent("only");
        }
        Running paused = start(way, "", 2).awaitOut("waiting").signal("STOP");
        Running second = start(way, "", 4).awaitOut("waiting");
        assertThat(second.out()).contains("step 2 from DISK");
        paused.process().getOutputStream().close();
        assertThat(paused.signal("CONT").await().out()).contains("Superseded").doesNotContain("committed again");
        second.kill();
        assertThat(start(way, "", 0).await().ok().out()).contains("step 4 from DISK", undisturbed());
    }

    @ParameterizedTest
    @ValueSource(strings = {"embed", "connect"})
    @Tag("external")
    void stateOverTwoGibibytesResumes(String way) {
        arrays = "1";
        length = Integer.toString((1 << 28) + 100_001);
        options = List.of("-Xmx3g");
        box.env(Setting.MEMORY_BUDGET.variable(), "5GiB");
        box.belay("local", "up", "--nodes", "2").ok();
        start(way, way.equals("embed") ? "host-a" : "node-1", 3)
                .awaitOut("waiting")
                .kill();
        assertThat(start(way, way.equals("embed") ? "host-b" : "node-2", 0)
                        .await()
                        .ok()
                        .out())
                .contains("step 3 from MEMORY", undisturbed());
    }

    private String undisturbed() {
        String line = start("plain", "", 0).await().ok().out().strip();
        assertThat(line).startsWith("Done[");
        return line;
    }

    private Running start(String way, String node, int waitAt) {
        ProcessBuilder job = box.java(options, Walker.class, way, "walk", arrays, length, Integer.toString(waitAt));
        job.environment().put(Setting.NODE_NAME.variable(), node);
        job.environment().put(Setting.NODE_DOMAIN.variable(), node);
        return box.start(job);
    }
}
