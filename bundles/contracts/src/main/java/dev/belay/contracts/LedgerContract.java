package dev.belay.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.belay.runtime.Ids;
import dev.belay.spi.cluster.Ledger;
import dev.belay.spi.cluster.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What every {@link Ledger} must do. Tests use keys of their own, so they may share one ledger. */
public abstract class LedgerContract {
    private static final String TABLE = "contract";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final String key = Ids.random();

    protected LedgerContract() {}

    /** The ledger under test: the same one throughout a test. */
    protected abstract Ledger ledger();

    /** The same records as another node reaches them. */
    protected abstract Ledger other();

    @Test
    void recordIsAbsentUntilWritten() throws IOException {
        assertThat(ledger().read(TABLE, key)).isEmpty();
        assertThat(ledger().keys("never-written")).isEmpty();
        String version = put(null, "first");
        Ledger.Entry entry = other().read(TABLE, key).orElseThrow();
        assertThat(entry.version()).isEqualTo(version);
        assertThat(entry.value()).asString(UTF_8).isEqualTo("first");
        assertThat(other().read("another-table", key)).isEmpty();
    }

    @Test
    void onlyOneCreationWins() throws IOException {
        put(null, "first");
        assertThat(other().write(TABLE, key, null, new byte[1])).isEmpty();
        assertThat(text()).isEqualTo("first");
    }

    @Test
    void staleVersionsNeitherWriteNorDeleteHoweverOld() throws IOException {
        List<String> stale = new ArrayList<>();
        String version = put(null, "0");
        for (int i = 1; i <= 12; i++) {
            stale.add(version);
            version = put(version, Integer.toString(i));
        }
        assertRefused(stale);
        assertThat(text()).isEqualTo("12");
    }

    @Test
    void versionsDoNotComeBackAfterDeleteAndCreate() throws IOException {
        List<String> stale = new ArrayList<>();
        for (int life = 0; life < 3; life++) {
            String first = put(null, "first");
            assertRefused(stale);
            String second = put(first, "second");
            assertRefused(stale);
            assertThat(ledger().delete(TABLE, key, second)).isTrue();
            stale.addAll(List.of(first, second));
            assertRefused(stale);
            assertThat(other().read(TABLE, key)).isEmpty();
        }
        assertThat(stale).doesNotHaveDuplicates();
    }

    @Test
    void keysAreThoseOfLiveRecords() throws IOException {
        String gone = Ids.random();
        put(null, "stays");
        String version = ledger().write(TABLE, gone, null, new byte[0]).orElseThrow();
        assertThat(other().keys(TABLE)).contains(key, gone);
        assertThat(ledger().delete(TABLE, gone, version)).isTrue();
        assertThat(other().keys(TABLE)).contains(key).doesNotContain(gone);
    }

    @Test
    void holdsEmptyAndLargestRecordsAndRefusesLarger() throws IOException {
        String empty = put(null, "");
        assertThat(text()).isEmpty();
        byte[] largest = Ids.randomBytes(Ledger.MAX_RECORD_BYTES);
        String version = ledger().write(TABLE, key, empty, largest).orElseThrow();
        assertThatThrownBy(() -> ledger().write(TABLE, key, version, new byte[largest.length + 1]))
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(other().read(TABLE, key).orElseThrow().value()).isEqualTo(largest);
    }

    @Test
    void refusesNamesThatAreNotTablesOrKeys() {
        assertThatThrownBy(() -> ledger().read("../up", key)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> ledger().write(TABLE, "a/b", null, new byte[0]))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void racingWritersLoseNoUpdateWhileTheRecordComesAndGoes()
            throws InterruptedException, ExecutionException, IOException {
        int writers = 4;
        int each = 26;
        AtomicInteger collected = new AtomicInteger();
        List<Callable<Boolean>> work = new ArrayList<>();
        for (int i = 0; i < writers; i++) {
            Ledger ledger = i % 2 == 0 ? ledger() : other();
            work.add(() -> {
                for (int done = 0; done < each; ) {
                    done += count(ledger, collected) ? 1 : 0;
                }
                return true;
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(writers);
        try {
            for (Future<Boolean> result : threads.invokeAll(work)) {
                result.get();
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(collected.get() + text().length()).isEqualTo(writers * each);
    }

    @Test
    void watchersHearOfCreationChangeAndDeletion() throws IOException {
        AtomicInteger ofKey = new AtomicInteger();
        AtomicInteger ofTable = new AtomicInteger();
        Subscription keyWatch = other().watch(TABLE, key, ofKey::incrementAndGet);
        Subscription tableWatch = other().watch(TABLE, ofTable::incrementAndGet);
        try (keyWatch;
                tableWatch) {
            String version = null;
            for (int step = 0; step < 3; step++) {
                ofKey.set(0);
                ofTable.set(0);
                if (step < 2) {
                    version = put(version, "step " + step);
                } else {
                    assertThat(ledger().delete(TABLE, key, Objects.requireNonNull(version)))
                            .isTrue();
                }
                await().atMost(PATIENCE).until(() -> ofKey.get() > 0 && ofTable.get() > 0);
            }
        }
    }

    /** Adds one to the record's length; every fifth count moves the total out and deletes the record. */
    private boolean count(Ledger ledger, AtomicInteger collected) throws IOException {
        Optional<Ledger.Entry> entry = ledger.read(TABLE, key);
        int next = entry.map(found -> found.value().length).orElse(0) + 1;
        if (next < 5) {
            return ledger.write(TABLE, key, entry.map(Ledger.Entry::version).orElse(null), new byte[next])
                    .isPresent();
        }
        boolean deleted = ledger.delete(TABLE, key, entry.orElseThrow().version());
        collected.addAndGet(deleted ? next : 0);
        return deleted;
    }

    private void assertRefused(List<String> versions) throws IOException {
        for (String version : versions) {
            assertThat(other().write(TABLE, key, version, new byte[1])).isEmpty();
            assertThat(other().delete(TABLE, key, version)).isFalse();
        }
    }

    private String put(@Nullable String version, String text) throws IOException {
        return ledger().write(TABLE, key, version, text.getBytes(UTF_8)).orElseThrow();
    }

    private String text() throws IOException {
        return new String(other().read(TABLE, key).orElseThrow().value(), UTF_8);
    }
}
