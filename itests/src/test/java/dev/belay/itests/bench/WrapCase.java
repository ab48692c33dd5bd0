package dev.belay.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** {@code belay run -- true} with the agent up, against a JVM that prints one line. */
public final class WrapCase implements Case {
    /** The baseline. */
    public static void main(String[] arguments) {
        System.out.println("one line");
    }

    @Override
    public Figures run(Bench bench) throws Exception {
        bench.grid(2);
        String classes = Path.of(WrapCase.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        List<String> bare = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classes,
                WrapCase.class.getName());
        return bench.interleave(
                "ms", 3, () -> millis(bench.box.command("run", "--", "true")), () -> millis(bench.box.program(bare)));
    }

    private static double millis(ProcessBuilder program) throws Exception {
        program.redirectOutput(ProcessBuilder.Redirect.DISCARD).redirectError(ProcessBuilder.Redirect.DISCARD);
        return Bench.millis(() -> assertThat(program.start().waitFor())
                .as("%s", program.command())
                .isZero());
    }
}
