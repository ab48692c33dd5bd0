package dev.belay.itests.grid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Patience;
import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.runtime.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("external")
class LammpsIT {
    @RegisterExtension
    final Sandbox box = new Sandbox().env("OMP_NUM_THREADS", "1");

    private final Probe grid = new Probe(box);

    @Test
    void meltIsBitIdenticalAfterItsNodeIsKilled(@TempDir Path undisturbed) throws IOException {
        Path example = Sandbox.SCRIPT.resolveSibling("examples/lammps");
        for (String name : Folders.names(example)) {
            Files.copy(example.resolve(name), box.folder().resolve(name));
            Files.copy(example.resolve(name), undisturbed.resolve(name));
        }
        Running reference =
                box.start(box.program(List.of("lmp", "-in", "start.lmp")).directory(undisturbed.toFile()));
        box.belay("local", "up").ok();
        Running waiter = box.start(
                "submit",
                "--wait",
                "--job",
                "melt",
                "--input",
                "*.lmp",
                "--state",
                "ck.*",
                "--keep",
                "2",
                "--output",
                "final.dump",
                "--resume",
                "lmp -in resume.lmp",
                "--",
                "lmp",
                "-in",
                "start.lmp");

        String victim = grid.awaitCheckpoint("melt", 2);
        box.belay("local", "kill", victim).ok();

        Result result = waiter.await().ok();
        reference.await().ok();
        assertThat(result.err()).contains("from memory");
        assertThat(result.out()).contains("Reading restart file");
        assertThat(grid.submission("melt").attempt().node()).isNotEqualTo(victim);
        assertThat(box.folder().resolve("final.dump")).hasSameBinaryContentAs(undisturbed.resolve("final.dump"));
        box.belay("local", "start", victim).ok();
        Patience.await().untilAsserted(() -> assertThat(grid.faults()).isEqualTo(Map.of(victim, 1)));
    }
}
