package dev.belay.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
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

    @Test
    void aBadSettingIsOneLineAndExitOne() {
        Result result = box.env("BELAY_DETECTION_TIMEOUT", "soon").belay("agent");

        assertThat(result.exit()).isOne();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("belay: setting detection.timeout").hasLineCount(1);
    }

    @Test
    void aJobInAnAsciiLocaleGetsItsOwnArgumentsFilesAndEnvironment() throws IOException {
        Files.writeString(box.folder().resolve("größe.in"), "x");
        Files.writeString(box.folder().resolve("words"), "expanded");
        ProcessBuilder run = box.command(
                "run",
                "--input",
                "größe.in",
                "--",
                "sh",
                "-c",
                "echo \"$@\" ${LC_ALL-unset} $LANG",
                "sh",
                "größe",
                "@words");
        run.environment().remove("LC_ALL");
        run.environment().put("LANG", "C");

        assertThat(box.start(run).await().ok().out()).isEqualTo("größe @words unset C\n");
    }

    @Test
    void aJobGetsTheFunctionsThatBashExported() {
        String function = "() {  echo 'it''s' \"$(id)\" `id` *\n}";

        Result result = box.env("BASH_FUNC_module%%", function).belay("run", "--", "printenv", "BASH_FUNC_module%%");

        assertThat(result.ok().out()).isEqualTo(function + "\n");
    }

    /** Maven and the JVM are stand-ins here; the first would swallow any input that it was given. */
    @Test
    void commandsThatStartTogetherBuildOnceAndKeepTheirStreams() throws IOException {
        Path root =
                Files.createDirectories(box.folder().resolve("my belay/bin")).getParent();
        Path script = Files.copy(Sandbox.SCRIPT, root.resolve("belay"), StandardCopyOption.COPY_ATTRIBUTES);
        executable(
                root.resolve("bin/mvn"),
                "cat; echo built | tee -a builds; echo half > cli/target/belay.jar; sleep 0.3; echo whole > cli/target/belay.jar");
        executable(root.resolve("bin/java"), "cat \"$JAVA_HOME/cli/target/belay.jar\" -");
        box.env("JAVA_HOME", root.toString()).env("PATH", root.resolve("bin") + ":" + System.getenv("PATH"));
        Path input = Files.writeString(root.resolve("input"), "input\n");

        List<Running> commands = Stream.generate(() -> box.start(
                        box.program(List.of(script.toString(), "jobs")).redirectInput(input.toFile())))
                .limit(4)
                .toList();

        assertThat(commands)
                .allSatisfy(command -> assertThat(command.await().ok().out()).isEqualTo("whole\ninput\n"));
        assertThat(root.resolve("builds")).hasContent("built");
    }

    private static void executable(Path file, String body) throws IOException {
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
