package dev.belay.itests.wrap;

import static dev.belay.itests.wrap.Workshop.AWAIT_GO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Patience;
import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.itests.wrap.Workshop.Task;
import dev.belay.node.JobInfo;
import dev.belay.runtime.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunIT {
    @RegisterExtension
    @Order(1)
    static final Sandbox BOX = new Sandbox();

    @RegisterExtension
    @Order(2)
    static final Workshop SHOP = new Workshop(BOX);

    @Test
    void inputOutputEnvironmentAndStatusPassThrough() throws IOException {
        ProcessBuilder command = BOX.command("run", "--", "sh", "-c", "cat; echo \"$X $1\"; exit 3", "sh", "--a 'é' *");
        command.environment().put("X", "x y");
        command.redirectInput(
                Files.writeString(BOX.folder().resolve("typed"), "typed\n").toFile());
        Result result = BOX.start(command).await();
        assertThat(result.out()).isEqualTo("typed\nx y --a 'é' *\n");
        assertThat(result.exit()).isEqualTo(3);
    }

    @Test
    void aKilledRunResumesFromItsLastWholeSet() throws IOException {
        Task task = SHOP.task("killed", """
                exec 4>>log; echo one >&4; echo 1 >'ck a*'
                %s
                exec 3>'ck a*'; echo half >&3; echo two >&4; echo stuck; sleep 1000
                """.formatted(AWAIT_GO), "--state=ck*", "--append=log", "--resume=cat ck* log");
        Running first = task.awaitCheckpoint(task.start(), 1);
        task.write("go", "");
        first.awaitOut("stuck").kill();

        Result second = task.run().ok();

        assertThat(second.out()).isEqualTo("1\none\n");
        assertThat(second.err()).contains("resuming job 'killed' from checkpoint 1");
        assertThat(task.aside()).isEqualTo(Map.of("ck a*", "half\n", "log.tail", "two\n"));
        assertThat(task.info().status()).isEqualTo(JobInfo.Status.DONE);
    }

    @Test
    void aKilledWrapperTakesItsWholeTreeWithIt() throws IOException {
        Task task = SHOP.task("tree", """
                (setsid sh -c 'echo daemon; exec sleep 1000' &)
                (env -i timeout 1000 sh -c 'echo group; exec sleep 1000' &)
                env -i setsid sh -c 'echo session; exec sleep 1000' &
                wait
                """);
        Running running = task.start().awaitOut("daemon").awaitOut("group").awaitOut("session");
        assertThat(task.processes()).hasSizeGreaterThanOrEqualTo(6);

        running.kill();

        Patience.await().until(() -> task.processes().isEmpty());
    }

    @Test
    void anInterruptCapturesTheSetThatTheProgramWritesOnItsWayOut() throws IOException {
        Task task = SHOP.task("interrupted", """
                sh -c 'trap "sleep 0.3; echo last >ck; exit" INT; echo ready; while :; do sleep 0.05; done'
                echo unreached
                """, "--state=ck", "--resume=cat ck");
        Result first = task.start().awaitOut("ready").signal("INT").await();

        assertThat(first.exit()).isEqualTo(130);
        assertThat(task.info().status()).isEqualTo(JobInfo.Status.SUSPENDED);
        Files.delete(task.folder.resolve("ck"));
        assertThat(task.run().ok().out()).isEqualTo("last\n");
    }

    @Test
    void aFileThatASignalCutShortIsMovedAsideAndTheCommandStartsAgain() throws IOException {
        Task task = SHOP.task(
                "torn",
                "[ -e go ] && exec ls; exec 3>ck; echo half >&3; echo ready; sleep 1000",
                "--state=ck",
                "--resume=false");
        assertThat(task.start().awaitOut("ready").signal("TERM").await().exit()).isEqualTo(143);
        task.write("go", "");

        assertThat(task.run().ok().out()).isEqualTo("go\nprogram\n");
        assertThat(task.aside()).isEqualTo(Map.of("ck", "half\n"));
    }

    @Test
    void aLiveOwnerIsRespectedAndAPausedOneIsTakenOverAndCannotWriteOn() throws IOException {
        Task task = SHOP.task(
                "paused", "echo 1 >ck; while :; do sleep 0.05; done", "--state=ck", "--resume=cat ck; " + AWAIT_GO);
        Running first = task.awaitCheckpoint(task.start(), 1);
        Result refused = task.run();
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("already running");

        long program = first.process()
                .children()
                .filter(child -> task.processes().contains(child.pid()))
                .findFirst()
                .orElseThrow()
                .pid();
        first.signal("STOP");
        ProcessBuilder impatient = task.command();
        impatient.environment().put(Setting.DETECTION_TIMEOUT.variable(), "1s");
        Running second = BOX.start(impatient).awaitOut("1");
        assertThat(task.processes()).doesNotContain(program);

        Result superseded = first.signal("CONT").await();
        assertThat(superseded.exit()).isEqualTo(75);
        assertThat(superseded.err()).contains("taken over");
        task.write("go", "");
        second.await().ok();
    }

    @Test
    void filesWithNoJobAreRefusedUntilTheUserChooses() throws IOException {
        Task task = SHOP.task("stray", "echo fresh; ls", "--state=ck", "--resume=cat ck");
        task.write("ck", "mine\n");

        Result refused = task.run();
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).contains("'ck'", "--adopt", "--from-scratch");

        assertThat(task.run("--adopt").ok().out()).isEqualTo("mine\n");
        assertThat(task.run("--from-scratch").ok().out()).isEqualTo("fresh\nprogram\n");
        assertThat(task.aside()).isEqualTo(Map.of("ck", "mine\n"));
    }

    @Test
    void aTimeLimitIsNotTheEndAndAChangedInputStopsTheResume() throws IOException {
        Task task = SHOP.task(
                "limited",
                "echo x >>ck; echo more >>report",
                "--state=ck",
                "--resume=sh program report",
                "--done-when=[ $(wc -l <ck) = 3 ]");
        task.write("report", "from an earlier job\n");
        assertThat(task.run().ok().err()).contains("suspended");
        assertThat(task.run().ok().err()).contains("suspended");

        task.write("program", "echo y >>ck");
        Result refused = task.run();
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("'program' changed", "--adopt").doesNotContain("report");

        task.run("--adopt").ok();
        assertThat(task.read("ck")).isEqualTo("x\nx\ny\n");
        assertThat(task.info().status()).isEqualTo(JobInfo.Status.DONE);
    }

    @Test
    void aPatternThatTheShellExpandedIsCaught() {
        Result result = BOX.belay("run", "--state", "ck.1", "ck.2", "--", "true");
        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("'ck.2'", "quote");
    }
}
