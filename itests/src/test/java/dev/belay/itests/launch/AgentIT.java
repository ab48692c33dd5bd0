package dev.belay.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.cli.shared.Home;
import dev.belay.client.agent.Agents;
import dev.belay.client.agent.Sockets;
import dev.belay.itests.Patience;
import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.node.JobInfo;
import dev.belay.node.Jobs;
import dev.belay.node.Lease;
import dev.belay.node.Node;
import dev.belay.runtime.Settings;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AgentIT {
    @RegisterExtension
    final Sandbox box = new Sandbox();

    @Test
    void aJobCarriesOnAfterItsAgentIsKilled() {
        Running agent = box.startAgent("n1");
        try (Node node = connect()) {
            Lease lease = Checkpoints.claim(node, "a");
            long first = Checkpoints.commit(lease, OptionalLong.empty(), "one");

            agent.kill();
            assertThat(lease.await(Duration.ofMillis(10))).isEmpty();
            assertThatThrownBy(() -> Checkpoints.commit(lease, OptionalLong.of(first), "lost"))
                    .isInstanceOfSatisfying(
                            BelayException.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNREACHABLE));
            box.startAgent("n1");

            assertThat(Checkpoints.commit(lease, OptionalLong.of(first), "two")).isGreaterThan(first);
            lease.suspend();
            assertThat(Checkpoints.restore(Checkpoints.claim(node, "a"))).isEqualTo("two");
        }
    }

    @Test
    void anAgentKeepsItsNameFreesAKilledCallersJobAndStopsInGoodOrder() {
        Running agent = box.startAgent("n1");
        Result second = box.env("BELAY_NODE_NAME", "n1").belay("agent");
        assertThat(second.exit()).isOne();
        assertThat(second.err())
                .startsWith("belay: an agent already runs as 'n1'")
                .hasLineCount(1);

        box.startJava(Holder.class).awaitOut("committed").kill();
        try (Node node = connect()) {
            Jobs jobs = node.service(Jobs.class);
            Patience.await().until(() -> jobs.list().get(0).status() == JobInfo.Status.SUSPENDED);
            Lease lease = Checkpoints.claim(node, "held");
            assertThat(Checkpoints.restore(lease)).isEqualTo("state");

            assertThat(agent.signal("TERM").await().ok().out()).isEmpty();
            assertThat(Sockets.of(box.settings(), "n1")).doesNotExist();
            box.startAgent("n1");
            Checkpoints.commit(lease, OptionalLong.empty(), "last");
            assertThat(jobs.list()).extracting(JobInfo::status).containsExactly(JobInfo.Status.RUNNING);
        }
    }

    @Test
    void manyEmbeddedNodesStartOnANewHomeAtOnce() {
        List<String> names = IntStream.range(0, 5).mapToObj(n -> "job-" + n).toList();
        List<Running> processes = names.stream()
                .limit(2)
                .map(name -> box.startJava(Holder.class, name))
                .toList();
        names.stream()
                .skip(2)
                .map(name -> CompletableFuture.runAsync(
                        () -> commitAndSuspend(box.settings(), name), work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
        processes.forEach(process -> process.await().ok());

        try (Node node = Home.node(box.settings())) {
            assertThat(names).allSatisfy(name -> assertThat(Checkpoints.restore(Checkpoints.claim(node, name)))
                    .isEqualTo(name));
        }
    }

    private Node connect() {
        return Agents.connect(box.settings()).orElseThrow();
    }

    private static void commitAndSuspend(Settings settings, String job) {
        try (Node node = Home.node(settings);
                Lease lease = Checkpoints.claim(node, job)) {
            Checkpoints.commit(lease, OptionalLong.empty(), job);
            lease.suspend();
        }
    }

    /** Commits the job that it is given and leaves; with none, commits one and waits to be killed. */
    public static final class Holder {
        public static void main(String[] arguments) throws InterruptedException {
            if (arguments.length == 1) {
                commitAndSuspend(Home.settings(), arguments[0]);
                return;
            }
            Checkpoints.commit(
                    Checkpoints.claim(Agents.connect(Home.settings()).orElseThrow(), "held"),
                    OptionalLong.empty(),
                    "state");
            System.out.println("committed");
            new CountDownLatch(1).await();
        }
    }
}
