package dev.belay.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Result;
import dev.belay.itests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScriptIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    @Test
    void runsThroughLinksInAFolderWithSpaces() throws IOException {
        Path bin = Files.createDirectory(box.folder().resolve("my bin"));
        Files.createSymbolicLink(bin.resolve("far"), Sandbox.SCRIPT);
        Path link = Files.createSymbolicLink(bin.resolve("near"), Path.of("far"));

        Result result = box.start(box.program(List.of(link.toString(), "--version")))
                .await()
                .ok();

        assertThat(result.out()).matches("belay \\d+\\.\\d+.*\n");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void badUsageExitsTwoAndKeepsItsTextInAnAsciiLocale() {
        Result result = box.env("LC_ALL", "C").belay("größe");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("belay: ").contains("größe", "belay --help");
    }
}
