package dev.belay.itests.wrap;

import static dev.belay.itests.wrap.Workshop.AWAIT_GO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Patience;
import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.itests.wrap.Workshop.Task;
import dev.belay.runtime.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rarer options, and large states. */
@Tag("external")
class RunOptionsIT {
    @RegisterExtension
    @Order(1)
    static final Sandbox BOX = new Sandbox();

    @RegisterExtension
    @Order(2)
    static final Workshop SHOP = new Workshop(BOX);

    @ParameterizedTest
    @ValueSource(strings = {"--marker=ready", "--check=cmp ck.a ck.b"})
    void aSetWithALongPauseInItWaitsForTheUsersSign(String option) throws IOException {
        Task task = SHOP.task(
                option.substring(2, 7), """
                echo 1 >ck.a; sleep 1.5; echo 1 >ck.b; touch ready
                %s
                echo 2 >ck.a; sleep 1.5; exit 1
                """.formatted(AWAIT_GO), "--state=ck.*", "--resume=cat ck.a ck.b", option);
        Running first = task.awaitCheckpoint(task.start(), 1);
        task.write("go", "");
        first.await();

        assertThat(task.sequence()).isEqualTo(1);
        assertThat(task.run().ok().out()).isEqualTo("1\n1\n");
    }

    @Test
    void aPolicyLimitsCapturesButNotTheLast() throws IOException {
        Task task = SHOP.task(
                "policy",
                "for i in 1 2 3 4 5 6; do echo $i >ck; sleep 0.3; done; exit 85",
                "--state=ck",
                "--resume=cat ck",
                "--policy=fixed:every=1h");
        task.run();

        assertThat(task.sequence()).isEqualTo(1);
        assertThat(task.run().ok().out()).isEqualTo("6\n");
    }

    @Test
    void aChangedInputOrCommandIsRefused() throws IOException {
        Task task = SHOP.task("inputs", "echo 1 >ck; exit 85", "--state=ck", "--input=*.dat");
        task.write("table.dat", "1");
        task.run();
        ProcessBuilder other = task.command();
        other.command().add("argument");

        assertThat(BOX.start(other).await().err()).contains("different command", "--from-scratch");
        task.write("table.dat", "2");
        assertThat(task.run().err()).contains("input 'table.dat'", "--adopt");
    }

    @Test
    void retriesEnd() throws IOException {
        Result result = SHOP.task("hopeless", "echo try; exit 7", "--retries=1").run();
        assertThat(result.out()).isEqualTo("try\ntry\n");
        assertThat(result.exit()).isEqualTo(7);
    }

    @Test
    void aWarningSignalReachesTheProgramAndItsExitIsNotTheEnd() throws IOException {
        Task task = SHOP.task(
                "warned",
                "trap 'echo saved >ck; exit 0' USR1; echo ready; while :; do sleep 0.05; done",
                "--state=ck",
                "--resume=cat ck");
        task.start().awaitOut("ready").signal("USR1").await().ok();
        assertThat(task.run().ok().out()).isEqualTo("saved\n");
    }

    @Test
    void ctrlZStopsTheProgramToo() throws IOException {
        Task task = SHOP.task("stopped", "echo $$; read line");
        Running running = task.start().awaitOut("\n").signal("TSTP");
        for (String pid : List.of(running.out().strip(), Long.toString(running.pid()))) {
            Patience.await()
                    .until(() -> Files.readString(Path.of("/proc", pid, "stat")).contains(") T "));
        }
        try (OutputStream in = running.signal("CONT").process().getOutputStream()) {
            in.write('\n');
        }
        running.await().ok();
    }

    @Test
    void outputThatTheShellAppendsToALogIsCutBackInPlace() throws IOException {
        Task task = SHOP.task(
                "redirected",
                "echo one; echo 1 >ck; " + AWAIT_GO + "; echo lost; exit 1",
                "--state=ck",
                "--append=log",
                "--resume=echo two");
        ProcessBuilder line = task.command();
        line.command().addAll(0, List.of("sh", "-c", "exec \"$@\" >>log", "sh"));
        Running first = task.awaitCheckpoint(BOX.start(line), 1);
        task.write("go", "");
        first.await();

        BOX.start(line).await().ok();

        assertThat(task.read("log")).isEqualTo("one\ntwo\n");
    }

    @Test
    void tenThousandFilesComeBack() throws IOException {
        Task task = SHOP.task(
                "many",
                "mkdir ck; for i in $(seq 10000); do echo $i >ck/$i; done; touch ready; sleep 1000",
                "--state=ck",
                "--marker=ready",
                "--resume=cat ck/* | sort -n");
        task.awaitCheckpoint(task.start(), 1).kill();
        Folders.deleteTree(task.folder.resolve("ck"));

        assertThat(task.run().ok().out().lines().mapToInt(Integer::parseInt).toArray())
                .isEqualTo(IntStream.rangeClosed(1, 10_000).toArray());
    }

    @Test
    void aFileOverTwoGibibytesComesBack() throws IOException {
        Task task = SHOP.task("large", "exit 85", "--state=ck");
        Path file = task.folder.resolve("ck");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            for (long at = 0; at < 2_300_000_000L; at += 10_000_019) {
                sparse.seek(at);
                sparse.writeLong(at);
            }
        }
        task.run("--adopt");
        Path original = Files.move(file, task.folder.resolve("original"));

        assertThat(task.run().err()).contains("resuming");
        assertThat(Files.mismatch(file, original)).isNegative();
    }
}
