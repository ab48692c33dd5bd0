package dev.belay.cli.demo;

import dev.belay.cli.shared.Output;
import dev.belay.spi.Durations;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code belay demo}. */
@Command(
        name = "demo",
        description = "Kill a solver's node on a temporary grid, and see it resume from a partner's memory.",
        subcommands = Solver.class)
public final class DemoCommand implements Callable<Integer> {
    private static final int DIGEST_SHOWN = 16;

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() throws IOException {
        Stage stage = new Stage();
        Report report;
        try (stage) {
            report = new Demo(stage, (output.json() ? System.err : System.out)::println).run();
        } catch (IOException | RuntimeException e) {
            if (stage.signalled()) {
                // The JVM exits with the signal's status as soon as its hook has seen the stage closed.
                return 0;
            }
            throw e;
        }
        output.print(
                report,
                () -> verdict(report) + "\nCost: " + report.redoneSteps() + " steps done twice, "
                        + Durations.format(report.recovery()) + " from the kill to computing again, and "
                        + Durations.format(report.stall())
                        + " paused for checkpoints in all.\nStopped the grid and removed its files.");
        return report.identical() ? 0 : 1;
    }

    private static String verdict(Report report) {
        return report.identical()
                ? "The result is bit-identical to an undisturbed run (SHA-256 "
                        + report.digest().substring(0, DIGEST_SHOWN) + ")."
                : "The result DIFFERS from an undisturbed run: " + report.digest() + " against "
                        + report.undisturbedDigest() + ".";
    }
}
