package dev.belay.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.runtime.ClusterKey;
import dev.belay.runtime.Ids;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Settings;
import dev.belay.spi.cluster.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Nodes for tests. */
public final class Nodes {
    private Nodes() {}

    public static NodeContext at(Path home, Map<String, String> environment) {
        Member self = new Member("here", Ids.random(), Member.Role.VISITOR, "here", Map.of());
        return new NodeContext(Settings.load(home, environment), self, new ClusterKey(new byte[32]));
    }

    /** Runs a class of the tests in a JVM of its own. */
    public static Process start(Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    public static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    public static void assertPrivate(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .as("%s", path)
                        .endsWith("------");
            }
        }
    }
}
