package dev.belay.launcher.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.api.BelayException;
import dev.belay.api.JobKey;
import dev.belay.client.agent.Frame;
import dev.belay.client.agent.Line;
import dev.belay.node.Claim;
import dev.belay.node.Jobs;
import dev.belay.node.Lease;
import dev.belay.node.Node;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever one connection sends, it gets a refusal, and the agent goes on serving the others. */
@Timeout(120)
class MalformedFramesTest {
    private StubAgent agent;
    private Node bystander;
    private Lease lease;
    private SocketChannel channel;
    private Line anchor;
    private Line line;

    @BeforeEach
    void connect(@TempDir Path home) throws IOException {
        agent = new StubAgent(home).start();
        bystander = agent.connect();
        lease = bystander.service(Jobs.class).claim(Claim.of(JobKey.of("a"), Claim.Start.RESUME_OR_START));
        anchor = new Line(SocketChannel.open(UnixDomainSocketAddress.of(agent.socket())));
        channel = SocketChannel.open(UnixDomainSocketAddress.of(agent.socket()));
        line = new Line(channel);
    }

    @AfterEach
    void theBystanderIsStillServed() {
        anchor.close();
        line.close();
        try (StubAgent stopped = agent;
                Node node = bystander) {
            assertThat(lease.restore()).isEmpty();
            assertThat(stopped.closed).isEmpty();
            assertThat(node.service(Jobs.class).list()).isEmpty();
        }
    }

    @Test
    void anotherProtocol() throws IOException {
        channel.write(UTF_8.encode("GET /"));
        assertRefused("not Belay's protocol");
    }

    @Test
    void anotherVersion() throws IOException {
        line.send(new Frame(Frame.Kind.HELLO, ByteBuffer.allocate(12).putInt(0, Frame.VERSION + 1)));
        assertRefused("use the same release");
    }

    @Test
    void anUnknownSession() throws IOException {
        line.send(Frame.hello(42));
        assertRefused("session has ended");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Integer.MAX_VALUE, (8 << 20) + 1})
    void aFrameOverTheLimit(int size) throws IOException {
        join();
        channel.write(ByteBuffer.allocate(5)
                .put((byte) Frame.Kind.CALL.ordinal())
                .putInt(size)
                .flip());
        assertRefused("over the limit");
    }

    @Test
    void aCallThatIsCutShort() throws IOException {
        join();
        line.send(call(Frame.NONE, "find JobKey"));
        assertRefused("cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"getClass", "wait", "toString", "list int"})
    void aMethodOutsideTheInterface(String method) throws IOException {
        join();
        line.send(call(Frame.NONE, method));
        assertRefused("lacks '" + method + "'");
    }

    @Test
    void anotherSessionsHandle() throws IOException {
        join();
        line.send(call(1, "grant"));
        assertRefused("has been closed");
    }

    private void join() throws IOException {
        anchor.send(Frame.hello(Frame.NONE));
        line.send(Frame.hello(anchor.receive(100).session()));
        line.receive(100).session();
    }

    private static Frame call(long handle, String method) {
        ByteBuffer body = ByteBuffer.allocate(100).putInt(Long.BYTES).putLong(handle);
        for (String text : List.of(Jobs.class.getName(), method)) {
            body.putInt(text.length()).put(text.getBytes(UTF_8));
        }
        return new Frame(Frame.Kind.CALL, body.flip());
    }

    private void assertRefused(String why) throws IOException {
        Frame reply = line.receive(1000);
        assertThatThrownBy(() -> reply.expect(Frame.Kind.VALUE))
                .isInstanceOf(BelayException.class)
                .hasMessageContaining(why);
    }
}
