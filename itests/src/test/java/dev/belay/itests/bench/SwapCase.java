package dev.belay.itests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.JobKey;
import dev.belay.itests.Patience;
import dev.belay.itests.plugins.Jars;
import dev.belay.launcher.Container;
import dev.belay.launcher.EmbeddedNode;
import dev.belay.node.Claim;
import dev.belay.node.Jobs;
import dev.belay.node.Lease;
import dev.belay.node.Plugins;
import dev.belay.node.Signal;
import dev.belay.runtime.Setting;
import dev.belay.spi.IntervalFacts;
import dev.belay.spi.IntervalPolicy;
import dev.belay.spi.Parameters;
import dev.belay.spi.cluster.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.felix.fileinstall.internal.FileInstall;

/**
 * From a jar's arrival in the watched folder until a running job is told the new interval, against the time until
 * FileInstall, at its defaults, has the same jar's service up.
 */
final class SwapCase implements Case {
    @Override
    public Figures run(Bench bench) throws Exception {
        List<byte[]> jars = List.of(
                Jars.interval(bench.box.folder(), "swapped", "return Duration.ofHours(1);"),
                Jars.interval(bench.box.folder(), "swapped", "return Duration.ofHours(2);"));
        Path ours = Files.createDirectories(bench.box.settings().path(Setting.PLUGINS_DIR))
                .resolve("swapped.jar");
        Path theirs =
                Files.createDirectories(bench.box.folder().resolve("load")).resolve("swapped.jar");
        Files.write(ours, jars.get(0));
        Files.write(theirs, jars.get(0));
        Path fileInstall = Path.of(FileInstall.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        System.setProperty("felix.fileinstall.dir", theirs.getParent().toString());
        AtomicInteger ourRound = new AtomicInteger();
        AtomicInteger theirRound = new AtomicInteger();
        try (EmbeddedNode node = EmbeddedNode.start(bench.box.settings(), Member.Role.EMBEDDED);
                Container baseline = Container.start(List.of(), List.of(fileInstall));
                Lease job = node.service(Jobs.class).claim(Claim.of(JobKey.of("swap"), Claim.Start.RESUME_OR_START))) {
            node.service(Plugins.class).use("swapped", Optional.empty());
            awaitInterval(job, 0);
            awaitService(baseline, 0);
            return bench.interleave(
                    "ms",
                    2,
                    () -> Bench.millis(() -> {
                        int version = ourRound.incrementAndGet() % 2;
                        Files.write(ours, jars.get(version));
                        awaitInterval(job, version);
                    }),
                    () -> {
                        // A jar arrives at any point of FileInstall's polling period.
                        Thread.sleep(ThreadLocalRandom.current().nextLong(2000));
                        return Bench.millis(() -> {
                            int version = theirRound.incrementAndGet() % 2;
                            Files.write(theirs, jars.get(version));
                            awaitService(baseline, version);
                        });
                    });
        } finally {
            System.clearProperty("felix.fileinstall.dir");
        }
    }

    private static void awaitInterval(Lease job, int version) {
        Signal wanted = new Signal.Interval(Duration.ofHours(version + 1));
        Instant limit = Instant.now().plus(Patience.LIMIT);
        while (!job.await(Patience.LIMIT).orElseThrow().equals(wanted)) {
            assertThat(Instant.now()).isBefore(limit);
        }
    }

    private static void awaitService(Container felix, int version) {
        Patience.await()
                .ignoreExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .until(() -> felix.services(IntervalPolicy.class)
                        .get(0)
                        .instance()
                        .next(IntervalFacts.first(Parameters.NONE, 1, 1e6))
                        .equals(Duration.ofHours(version + 1)));
    }
}
