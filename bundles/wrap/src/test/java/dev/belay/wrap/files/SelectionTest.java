package dev.belay.wrap.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.api.BelayException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest {
    @TempDir
    Path root;

    private Path folder;

    @BeforeEach
    void makeFiles() throws IOException {
        folder = root.resolve("job [1]");
        for (String name : List.of("ck.1", "ck.2", ".ck", "a[1]", "d/ck.3", "d/.dot", "d/e/ck.4", "../outside/ck.5")) {
            Path file = folder.resolve(name).normalize();
            Files.createDirectories(file.getParent());
            Files.createFile(file);
        }
        Files.createSymbolicLink(folder.resolve("out"), Path.of("../outside"));
        Files.createSymbolicLink(folder.resolve("ck.out"), Path.of("../outside/ck.5"));
        Files.createSymbolicLink(folder.resolve("in"), Path.of("d/e"));
        Files.createSymbolicLink(folder.resolve("d/loop"), Path.of(".."));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ck.*        | ck.1 ck.2
            ./ck.{1,9}  | ck.1
            ck.[2-9]    | ck.2
            a[1]        | a[1]
            *ck         | ''
            .c*         | .ck
            d/          | d/.dot d/ck.3 d/e/ck.4
            d/../ck.1   | ck.1
            */ck.*      | d/ck.3 d/e/ck.4
            **/ck.*     | ck.1 ck.2 d/ck.3 d/e/ck.4
            in/*        | d/e/ck.4
            ck.1/x      | ''
            missing/*   | ''
            """)
    void patternsMatchAsInAShell(String pattern, String files) {
        assertThat(files(Selection.of(folder, List.of(pattern)))).isEqualTo(files);
    }

    @Test
    void anAbsolutePatternMayLeadInside() {
        assertThat(files(Selection.of(root.resolve("outside"), List.of(root + "/outside/ck.*"))))
                .isEqualTo("ck.5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside/*", "/etc/*", "out/*", "out", "ck.out", "*/../..", "ck.[", "", "a\0"})
    void aPatternThatLeadsOutOrIsMalformedIsRefused(String pattern) {
        assertThatThrownBy(() -> Selection.of(folder, List.of(pattern)))
                .isInstanceOf(BelayException.class)
                .hasMessageContaining("the pattern '" + pattern + "'");
    }

    @Test
    void aLinkThatLeadsOutIsReportedAndLeftOut() {
        List<String> reported = new ArrayList<>();
        Selection all = Selection.of(folder, List.of(".")).reporting(link -> reported.add(link.toString()));
        assertThat(all.scan().keySet()).noneMatch(path -> path.toString().contains("out"));
        assertThat(reported).containsOnly("out", "ck.out");
    }

    private static String files(Selection selection) {
        return selection.scan().entrySet().stream()
                .filter(found -> found.getValue().isFile())
                .map(found -> found.getKey().toString())
                .sorted()
                .collect(Collectors.joining(" "));
    }
}
