package dev.belay.disk.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.belay.contracts.LedgerContract;
import dev.belay.disk.Nodes;
import dev.belay.runtime.Ids;
import dev.belay.runtime.LedgerLimits;
import dev.belay.spi.cluster.Ledger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLedgerTest extends LedgerContract {
    private static final String KEY = Ids.of("key");

    @TempDir
    Path home;

    private FolderLedger ledger;
    private FolderLedger other;

    @BeforeEach
    void open() {
        ledger = new FolderLedger(Nodes.at(home, Map.of()));
        other = new FolderLedger(Nodes.at(home, Map.of()));
    }

    @AfterEach
    void close() {
        ledger.close();
        other.close();
    }

    @Override
    protected Ledger ledger() {
        return ledger;
    }

    @Override
    protected Ledger other() {
        return other;
    }

    @Test
    void keepsOnePrivateFileForARecordAndNoneForADeletedOne() throws IOException {
        String version = null;
        for (int i = 0; i < 5; i++) {
            version = ledger.write("jobs", KEY, version, new byte[i]).orElseThrow();
        }
        assertThat(Nodes.files(home.resolve("ledger/jobs"))).hasSize(1);
        Nodes.assertPrivate(home.resolve("ledger"));
        ledger.delete("jobs", KEY, version);
        assertThat(folder()).doesNotExist();
    }

    @Test
    void pausedWritersDraftIsGoneBeforeItsNumberIsFree() throws IOException {
        String base = ledger.write("jobs", KEY, null, new byte[0]).orElseThrow();
        Path draft = Files.createDirectory(folder().resolve(base).resolve(".draft-paused"));
        Files.write(draft.resolve("value"), new byte[9]);
        String next = other.write("jobs", KEY, base, new byte[1]).orElseThrow();
        other.write("jobs", KEY, next, new byte[2]).orElseThrow();
        assertThat(folder().resolve(next)).doesNotExist();
        assertThat(draft).doesNotExist();
    }

    @Test
    void deletionThatWasCutShortStillCounts() throws IOException {
        String version = ledger.write("jobs", KEY, null, new byte[1]).orElseThrow();
        Files.createFile(
                folder().resolve(Version.parse(version).orElseThrow().next().toString()));
        assertThat(ledger.read("jobs", KEY)).isEmpty();
        assertThat(ledger.keys("jobs")).isEmpty();
        assertThat(ledger.write("jobs", KEY, version, new byte[2])).isEmpty();
        assertThat(ledger.write("jobs", KEY, null, new byte[3])).isPresent();
        assertThat(ledger.read("jobs", KEY).orElseThrow().value()).hasSize(3);
    }

    @Test
    void lostValueOrFolderIsNeverAbsent() throws IOException {
        String version = ledger.write("jobs", KEY, null, new byte[1]).orElseThrow();
        Files.delete(folder().resolve(version).resolve("value"));
        assertThatThrownBy(() -> ledger.read("jobs", KEY)).isInstanceOf(IOException.class);
        Files.move(home.resolve("ledger"), home.resolve("unmounted"));
        assertThatThrownBy(() -> ledger.read("jobs", KEY)).hasMessageContaining("mounted");
        assertThatThrownBy(() -> ledger.keys("jobs")).hasMessageContaining("mounted");
        assertThatThrownBy(() -> ledger.write("jobs", KEY, null, new byte[1])).hasMessageContaining("mounted");
    }

    @Test
    void killedWritersLeaveAWholeRecord() throws Exception {
        List<Process> writers =
                List.of(Nodes.start(Counter.class, home.toString()), Nodes.start(Counter.class, home.toString()));
        try {
            await().atMost(Duration.ofSeconds(60)).until(() -> ledger.read("jobs", KEY)
                    .filter(entry -> entry.value().length > 100)
                    .isPresent());
            assertThat(writers).allMatch(Process::isAlive);
        } finally {
            for (Process writer : writers) {
                writer.destroyForcibly().waitFor();
            }
        }
        Ledger.Entry last = ledger.read("jobs", KEY).orElseThrow();
        assertThat(last.value())
                .hasSize((int) Version.parse(last.version()).orElseThrow().number() + 1);
        assertThat(ledger.write("jobs", KEY, last.version(), new byte[0])).isPresent();
        assertThat(Nodes.files(folder())).hasSize(1);
    }

    private Path folder() {
        return home.resolve("ledger").resolve(LedgerLimits.path("jobs", KEY));
    }

    /** Makes the record one byte longer, again and again. */
    static final class Counter {
        public static void main(String[] arguments) throws IOException {
            Ledger ledger = new FolderLedger(Nodes.at(Path.of(arguments[0]), Map.of()));
            while (true) {
                Optional<Ledger.Entry> entry = ledger.read("jobs", KEY);
                ledger.write(
                        "jobs",
                        KEY,
                        entry.map(Ledger.Entry::version).orElse(null),
                        new byte[entry.map(found -> found.value().length).orElse(0) + 1]);
            }
        }
    }
}
