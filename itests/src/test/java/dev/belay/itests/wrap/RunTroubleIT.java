package dev.belay.itests.wrap;

import static dev.belay.itests.wrap.Workshop.AWAIT_GO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.itests.wrap.Workshop.Task;
import dev.belay.runtime.Setting;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Things that go wrong around a job, and are not its fault. */
class RunTroubleIT {
    private static final String TWO_SETS = "echo good >ck; " + AWAIT_GO + "; echo bad >ck; sleep 1000";

    @RegisterExtension
    @Order(1)
    static final Sandbox BOX = new Sandbox();

    @RegisterExtension
    @Order(2)
    static final Workshop SHOP = new Workshop(BOX);

    @Test
    void aCheckpointThatKeepsCrashingTheProgramIsSetAside() throws IOException {
        Task task = SHOP.task("crashing", TWO_SETS, "--state=ck", "--resume=cat ck; grep -q good ck");
        Running first = task.awaitCheckpoint(task.start(), 1);
        task.write("go", "");
        task.awaitCheckpoint(first, 2).kill();

        Result second = task.run("--retries=2").ok();

        assertThat(second.out()).isEqualTo("bad\nbad\ngood\n");
        assertThat(second.err()).contains("set aside");
    }

    @Test
    void aDamagedCheckpointGivesWayToTheOneBefore() throws IOException {
        Task task = SHOP.task(
                "damaged",
                "echo good >ck; " + AWAIT_GO + "; head -c 3000000 /dev/urandom >ck; sleep 1000",
                "--state=ck",
                "--resume=cat ck");
        Running first = task.awaitCheckpoint(task.start(), 1);
        task.write("go", "");
        task.awaitCheckpoint(first, 2).kill();
        try (Stream<Path> stored = Files.walk(BOX.settings().path(Setting.DISK_DIR))) {
            Path pack = stored.max(Comparator.comparing(file -> file.toFile().length()))
                    .orElseThrow();
            try (RandomAccessFile file = new RandomAccessFile(pack.toFile(), "rw")) {
                file.seek(file.length() / 2);
                file.write(new byte[64]);
            }
        }

        Result second = task.run().ok();

        assertThat(second.out()).isEqualTo("good\n");
        assertThat(second.err()).contains("restored checkpoint 1", "going back");
    }

    @Test
    void aFullDiskFailsTheCheckpointAndNotTheJob() throws IOException {
        Task task = SHOP.task(
                "full",
                "echo small >ck; " + AWAIT_GO + "; head -c 20000000 /dev/urandom >ck; read line; exit 85",
                "--state=ck",
                "--resume=cat ck");
        ProcessBuilder tight = task.command();
        tight.environment().put(Setting.DISK_BUDGET.variable(), "10MiB");
        Running first = task.awaitCheckpoint(BOX.start(tight), 1);
        task.write("go", "");
        first.awaitErr("a checkpoint failed").process().getOutputStream().close();

        assertThat(first.await().exit()).isEqualTo(85);
        assertThat(task.run().ok().out()).isEqualTo("small\n");
    }

    @Test
    void severalRunsShareOneHomeAndEachIsKilled() throws IOException {
        String counter = """
                i=0; [ -e ck ] && read i <ck; echo "from $i"
                until [ -e go ]; do i=$((i + 1)); echo $i >ck; sleep 0.2; done
                """;
        Map<Task, Running> runs = new LinkedHashMap<>();
        for (int i = 0; i < 3; i++) {
            Task task = SHOP.task("shared" + i, counter, "--state=ck");
            runs.put(task, task.start());
        }
        for (Map.Entry<Task, Running> run : runs.entrySet()) {
            run.getKey().awaitCheckpoint(run.getValue(), 3).kill();
            run.getKey().write("go", "");
            run.setValue(run.getKey().start());
        }
        for (Running resumed : runs.values()) {
            assertThat(Integer.parseInt(
                            resumed.await().ok().out().replace("from", "").strip()))
                    .isGreaterThanOrEqualTo(3);
        }
    }
}
