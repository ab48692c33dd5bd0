package dev.belay.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.client.agent.Agents;
import dev.belay.client.agent.Sockets;
import dev.belay.node.Jobs;
import dev.belay.node.Node;
import dev.belay.runtime.PrivateFiles;
import dev.belay.runtime.Settings;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoorwayTest {
    @TempDir
    Path home;

    @Test
    void aSecondAgentOfTheNameIsRefusedUntilTheFirstHasGone() {
        Settings settings = at("agent.sock");
        Doorway first = Doorway.reserve(settings, "n1");

        assertThatThrownBy(() -> Doorway.reserve(settings, "n1")).hasMessageContaining("already runs as 'n1'");
        first.close();
        Doorway.reserve(settings, "n1").close();
    }

    @Test
    void aFileInTheSocketsPlaceIsKept() throws IOException {
        Path file = Files.writeString(home.resolve("notes"), "mine");

        assertThatThrownBy(() -> Doorway.reserve(at("notes"), "n1")).hasMessageContaining("is not a socket");
        assertThat(file).hasContent("mine");
    }

    @Test
    void aPathTooLongForASocketIsNamed() {
        assertThatThrownBy(() -> Doorway.reserve(at("x".repeat(120)), "n1")).hasMessageContaining("106 bytes");
    }

    @Test
    void anyNodeNameGivesAShortSocketOfItsOwnInTheFolder() {
        Settings settings = Settings.load(home.resolve("h".repeat(200)), Map.of());
        List<Path> sockets = Stream.of("../../x", "a/b", "a_b", "ü".repeat(300), "ü".repeat(301))
                .map(name -> Sockets.of(settings, name))
                .toList();

        assertThat(sockets).doesNotHaveDuplicates().allSatisfy(socket -> {
            assertThat(socket.getParent()).isEqualTo(Sockets.folder(settings.home()));
            assertThat(socket.toString()).hasSizeLessThan(106);
        });
    }

    @Test
    void aDeadAgentsSocketIsNoAgentAndIsReplaced() throws IOException {
        StubAgent agent = new StubAgent(home);
        assertThat(Agents.connect(agent.settings)).isEmpty();
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(agent.socket()))
                .close();
        assertThat(Agents.connect(agent.settings)).isEmpty();

        try (StubAgent started = agent.start();
                Node node = started.connect()) {
            assertThat(node.service(Jobs.class).list()).isEmpty();
        }
        assertThat(agent.socket()).doesNotExist();
    }

    @Test
    void aFolderThatOthersCanEnterOrALinkIsNotPrivate() throws IOException {
        Path folder = PrivateFiles.folder(home.resolve("mine"));
        assertThat(Sockets.isPrivate(folder)).isTrue();
        assertThat(Sockets.isPrivate(Files.createSymbolicLink(home.resolve("link"), folder)))
                .isFalse();
        assertThat(Sockets.isPrivate(
                        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwx---"))))
                .isFalse();
    }

    private Settings at(String socket) {
        return Settings.load(home, Map.of("BELAY_AGENT_SOCKET", socket));
    }
}
