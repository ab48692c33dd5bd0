package dev.belay.cli.demo;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.api.Tier;
import dev.belay.cli.local.LocalGrid;
import dev.belay.cli.local.Processes;
import dev.belay.cli.shared.Home;
import dev.belay.node.CheckpointInfo;
import dev.belay.node.Jobs;
import dev.belay.node.Node;
import dev.belay.runtime.Invocation;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Submits the solver to a grid of its own, kills its node, and watches what Belay does about that. */
final class Demo {
    private static final List<String> NODES = List.of("node-1", "node-2", "node-3");
    private static final Duration LIMIT = Duration.ofMinutes(3);

    private final Stage stage;
    private final Consumer<String> say;
    private final Path out;
    private final Path err;

    Demo(Stage stage, Consumer<String> say) {
        this.stage = stage;
        this.say = say;
        this.out = stage.root().resolve("submit.out");
        this.err = stage.root().resolve("submit.err");
    }

    Report run() throws IOException {
        try (LocalGrid grid = new LocalGrid(stage.home(), stage.environment())) {
            CompletableFuture<String> undisturbed = CompletableFuture.supplyAsync(Demo::undisturbed);
            grid.up(NODES, Map.of());
            say.accept("Started ZooKeeper and three nodes, each a process of its own.");
            Process submit = submit();
            await(submit, "start", () -> gauge(1).isPresent());
            String victim = gauge(1).orElseThrow().node();
            String witness = NODES.stream()
                    .filter(name -> !name.equals(victim))
                    .findFirst()
                    .orElseThrow();
            try (Node node = Home.node(grid.settings().with(Setting.NODE_NAME, witness))) {
                Jobs jobs = node.service(Jobs.class);
                await(
                        submit,
                        "checkpoint",
                        () -> gauge(1).orElseThrow().step() >= Plate.STEPS / 2
                                && newest(jobs)
                                        .filter(checkpoint ->
                                                !checkpoint.holders().isEmpty())
                                        .isPresent());
                long bytes = newest(jobs).orElseThrow().bytes();
                say.accept("A Java heat solver runs on " + victim + ", and checkpoints its " + Sizes.format(bytes)
                        + " to a partner's memory.");
                long killedAt = System.nanoTime();
                grid.kill(victim);
                Gauge first = gauge(1).orElseThrow();
                List<String> holders = newest(jobs).orElseThrow().holders().stream()
                        .filter(name -> !name.equals(victim))
                        .toList();
                say.accept("Killed " + victim + " with its solver, folder and memory, at step " + first.step() + " of "
                        + Plate.STEPS + ".");
                await(submit, "resume", () -> gauge(2).isPresent());
                Duration recovery = Duration.ofNanos(System.nanoTime() - killedAt);
                Gauge resumed = gauge(2).orElseThrow();
                say.accept("It resumed on " + resumed.node() + " at step " + resumed.from() + ", from "
                        + resumed.tier()
                                .map(tier ->
                                        tier == Tier.MEMORY ? "the memory of " + String.join(" and ", holders) : "disk")
                                .orElse("nothing")
                        + ".");
                await(submit, "finish", () -> !submit.isAlive() && submit.exitValue() == 0);
                String digest = Files.readString(out).strip();
                return new Report(
                        Plate.STEPS,
                        bytes,
                        victim,
                        first.step(),
                        holders,
                        resumed.node(),
                        resumed.from(),
                        resumed.tier(),
                        digest,
                        undisturbed.join(),
                        digest.equals(undisturbed.join()),
                        Math.max(0, first.step() - resumed.from()),
                        recovery,
                        first.stall().plus(gauge(2).orElseThrow().stall()));
            }
        }
    }

    private Process submit() throws IOException {
        ProcessBuilder submit = Invocation.command("submit", "--wait", "--job", "demo", "--")
                .directory(Files.createDirectory(stage.root().resolve("work")).toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        submit.command()
                .addAll(Invocation.command("demo", "solver", stage.root().toString())
                        .command());
        submit.environment().clear();
        submit.environment().putAll(stage.environment());
        return submit.start();
    }

    private void await(Process submit, String goal, BooleanSupplier reached) throws IOException {
        Processes.await(LIMIT, () -> !submit.isAlive() || reached.getAsBoolean());
        if (!reached.getAsBoolean()) {
            throw new BelayException(Reason.UNREACHABLE, "the solver did not " + goal + ": " + Files.readString(err));
        }
    }

    private Optional<Gauge> gauge(long epoch) {
        return Gauge.read(stage.root(), epoch);
    }

    private static Optional<CheckpointInfo> newest(Jobs jobs) {
        return jobs.find(Solver.KEY).stream()
                .flatMap(job -> job.checkpoints().stream())
                .reduce((older, newer) -> newer);
    }

    /** The same solver with no Belay. */
    private static String undisturbed() {
        Plate plate = Plate.initial();
        while (plate.step() < Plate.STEPS) {
            plate.advance();
        }
        return plate.digest();
    }
}
