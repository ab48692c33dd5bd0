package dev.belay.itests.grid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Patience;
import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.node.JobInfo;
import dev.belay.node.Jobs;
import dev.belay.node.ProcessId;
import dev.belay.node.Submission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One grid serves all of these, so the test that kills a node comes last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SubmitIT {
    @RegisterExtension
    static final Sandbox BOX = new Sandbox();

    private final Probe grid = new Probe(BOX);

    @BeforeAll
    static void up() {
        // Being the oldest, node-1 coordinates.
        BOX.belay("local", "up", "--nodes", "1", "--label", "node-1=fast").ok();
        BOX.belay("local", "up", "--nodes", "3", "--label", "node-3=fast").ok();
    }

    @Test
    void outputsWaitToBeCollectedAndDestroyNothing() throws IOException {
        Files.writeString(file("in [1].txt"), "in");
        Files.writeString(file("out.txt"), "mine");
        String options = "--job later --output *.txt --env WORD=out";
        String script = "cat 'in [1].txt' >out.txt; echo $WORD >>out.txt; touch unwanted";
        assertThat(grid.submit(options, script).ok().out()).isEqualTo("later\n");
        Patience.await().until(() -> grid.submission("later").ended());

        assertThat(grid.submit(options + " --cpus 1", script).err()).contains("have not been collected");
        assertThat(grid.submit(options + " --wait", script).ok().err())
                .contains("submitted already", "moved 1 file aside");
        assertThat(file("out.txt")).hasContent("inout");
        assertThat(file("unwanted")).doesNotExist();
        try (Stream<Path> aside = Files.find(file(".belay-aside"), 2, (path, facts) -> facts.isRegularFile())) {
            assertThat(aside).singleElement().satisfies(moved -> assertThat(moved)
                    .hasContent("mine"));
        }
        assertThat(grid.find("later").orElseThrow().status()).isEqualTo(JobInfo.Status.DONE);
        assertThat(grid.ask(Jobs.class, Jobs::list)).noneMatch(job -> job.id().startsWith("grid/"));
    }

    @Test
    void outputsOfAnEarlierAttemptComeBack() throws IOException {
        Path gate = BOX.home().resolve("frames-gate");
        Files.writeString(
                file("frames.sh"),
                "if [ -e at ]; then echo two >frame.2; exit 0; fi\necho one >frame.1; echo 1 >at\nuntil [ -e '" + gate
                        + "' ]; do sleep 0.1; done; exit 3\n");
        Running waiter =
                grid.startSubmit("--wait --job frames --input frames.sh --state at --output frame.?", "sh frames.sh");
        grid.awaitCheckpoint("frames", 1);
        Files.createFile(gate);
        waiter.await().ok();
        assertThat(file("frame.1")).hasContent("one");
        assertThat(file("frame.2")).hasContent("two");
    }

    @Test
    void misspeltOutputLosesNothing() {
        Result result =
                grid.submit("--wait --output resluts", "echo 42 >results").ok();
        assertThat(result.err()).contains("'resluts' matches no file");
        assertThat(file("results")).hasContent("42");
    }

    @Test
    void failingProgramIsRetriedAndItsStatusAndWordsComeBack() {
        Result result = grid.submit("--wait --job broken --retries 1", "echo said; echo complained >&2; exit 7");
        assertThat(result.exit()).isEqualTo(7);
        assertThat(result.out()).isEqualTo("said\n");
        assertThat(result.err()).contains("complained", "giving up");
        Patience.await().untilAsserted(() -> assertThat(grid.eventKinds("broken"))
                .containsExactly("placed", "restarted", "gave-up"));
    }

    @Test
    void jobWaitsForRoomAndCancellingMakesIt() throws IOException {
        String whole = "--require node-2 --cpus " + Runtime.getRuntime().availableProcessors();
        Path pid = BOX.home().resolve("hog.pid");
        grid.submit("--job hog " + whole, "echo $$ >" + pid + "; exec sleep 600")
                .ok();
        Running next =
                grid.startSubmit("--wait " + whole, "echo $BELAY_NODE_NAME").awaitErr("to spare");
        Patience.await().until(() -> pid.toFile().length() > 0);
        ProcessId hog =
                ProcessId.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();
        BOX.belay("grid", "cancel", "hog").ok();
        assertThat(next.await().ok().out()).isEqualTo("node-2\n");
        Patience.await().until(hog::knownDead);
        assertThat(grid.submission("hog").phase()).isEqualTo(Submission.Phase.CANCELLED);
    }

    @Test
    void filesThatCannotTravelOrWouldBeIgnoredAreRefused() throws IOException {
        Files.createSymbolicLink(file("link"), Files.writeString(BOX.home().resolve("outside"), "x"));
        Files.writeString(file("old.ck"), "x");
        assertThat(grid.submit("--input lin?", "true").err()).contains("link out of this folder");
        assertThat(grid.submit("--input absent", "true").err()).contains("matches no file");
        assertThat(grid.submit("--state *.ck", "true").err()).contains("--adopt", "--from-scratch");
        assertThat(grid.submit("--state *.ck --adopt --wait", "cat *.ck").ok().out())
                .isEqualTo("x");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void jobSurvivesTheNodeThatRunsItCoordinatesAndServesItsSubmitter() throws IOException {
        Path gate = BOX.home().resolve("gate");
        grid.writeCounter(gate);
        // Idle nodes differ only by their uptime, so a load on the other makes the choice certain.
        grid.submit("--job filler --require node-3", "exec sleep 600").ok();
        Running waiter = grid.startSubmit(
                "--wait --job count --require fast --input seed --state ck --output sum", "sh count.sh");
        assertThat(grid.awaitCheckpoint("count", 1)).isEqualTo("node-1");
        ProcessId program = ProcessId.of(
                        Long.parseLong(Files.readString(Path.of(gate + ".pid")).strip()))
                .orElseThrow();

        BOX.belay("local", "kill", "node-1").ok();
        assertThat(program.knownDead()).isTrue();
        assertThat(BOX.home().resolve("local/node-1")).doesNotExist();
        Files.createFile(gate);

        Result result = waiter.await().ok();
        assertThat(result.err()).contains("from memory", "resumed at 3");
        assertThat(result.out().lines()).containsExactly("step 1", "step 2", "step 3", "step 4", "step 5", "step 6");
        assertThat(file("sum")).hasContent("140524 node-3");
        assertThat(grid.eventKinds("count")).containsExactly("placed", "relocated");
        Patience.await().untilAsserted(() -> assertThat(grid.faults()).isEqualTo(Map.of("node-1", 1)));
    }

    private static Path file(String name) {
        return BOX.folder().resolve(name);
    }
}
