package dev.belay.itests.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compiles and runs the two solvers that the manual prints. */
class ManualIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    @Test
    void solverGivesTheSameAnswerWithBelay() throws IOException {
        String page = Files.readString(Sandbox.SCRIPT.resolveSibling("docs/java.md"));
        List<String> blocks = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
        String before = run(blocks.get(1) + blocks.get(0));
        assertThat(before).matches("\\d+\\.\\d+\n");
        assertThat(run(blocks.get(2) + blocks.get(0))).isEqualTo(before);
    }

    private String run(String source) throws IOException {
        Files.writeString(box.folder().resolve("Heat.java"), source);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> line =
                List.of(java, "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), "Heat.java");
        return box.start(box.program(line)).await().ok().out();
    }
}
