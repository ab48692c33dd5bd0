package dev.belay.itests.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands on one machine, with no cluster. */
class CommandsIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    @Test
    void exampleIsInstalledAndScheduled() {
        box.belay(
                        "policy",
                        "install",
                        Jars.built("examples/policy/target/budget-policy.jar").toString())
                .ok();
        assertThat(box.belay("policy", "schedule", "budget:percent=10", "--count", "2", "--checkpoint", "10s", "--json")
                        .ok()
                        .json())
                .hasToString("[90,180]");
    }

    @Test
    void importingTwiceChangesNothing() throws IOException {
        String file = Files.writeString(box.folder().resolve("faults.csv"), """
                node,start,end,cause
                n1,2024-01-01 10:00,2024-01-01 12:00,memory
                n1,2024-03-01 10:00,,disk
                n2,2024-02-01 10:00,2024-02-01 11:00,power
                """).toString();
        assertThat(box.belay("faults", "import", file, "--json").ok().json())
                .hasToString("{\"faults\":3,\"nodes\":2,\"skipped\":0,\"added\":3}");
        assertThat(box.belay("faults", "import", file, "--json")
                        .ok()
                        .json()
                        .get("added")
                        .asInt())
                .isZero();
        assertThat(box.belay("faults", "list", "--json").ok().json().findValuesAsText("cause"))
                .containsExactly("memory", "power", "disk");
    }
}
