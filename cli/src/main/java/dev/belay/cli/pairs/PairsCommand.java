package dev.belay.cli.pairs;

import dev.belay.cli.shared.Home;
import dev.belay.cli.shared.Output;
import dev.belay.cli.shared.TextTable;
import dev.belay.node.Node;
import dev.belay.node.Pairs;
import dev.belay.runtime.Sizes;
import dev.belay.spi.Durations;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code belay pairs}. */
@Command(
        name = "pairs",
        sortOptions = false,
        description =
                "Show who holds whose checkpoints and why, or count each pairing policy's double failures on a trace.")
public final class PairsCommand implements Runnable {
    private static final double YEAR_SECONDS = 365.25 * 86_400;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Parameters(arity = "0..1", paramLabel = "TRACE", description = "A CSV or JSON trace of faults to replay.")
    private @Nullable Path file;

    @Mixin
    private TraceScores replay = new TraceScores();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        if (file != null) {
            replay.print(file, output, command.commandLine());
            return;
        }
        for (var option : command.commandLine().getParseResult().matchedOptions()) {
            if (!option.longestName().equals("--json")) {
                throw new ParameterException(
                        command.commandLine(), option.longestName() + " says how to replay a TRACE, and none is given");
            }
        }
        try (Node node = Home.node()) {
            Pairs.Report report = node.service(Pairs.class).report();
            output.print(report, () -> text(report));
        }
    }

    private static String text(Pairs.Report report) {
        if (report.nodes().isEmpty()) {
            return "No node is up.";
        }
        TextTable table = new TextTable("NODE", "DOMAIN", "FAULT INDEX", "LENDS", "PARTNERS", "WHY");
        for (Pairs.Entry node : report.nodes()) {
            table.row(
                    node.name(),
                    node.domain(),
                    String.format(Locale.ROOT, "%.2f", node.faultIndex()),
                    Sizes.format(node.budget()),
                    node.partners(),
                    node.why());
        }
        Pairs.Losses losses = report.losses();
        return table + "\n\nPolicy: " + report.policy() + (losses == null ? "" : losses(losses));
    }

    private static String losses(Pairs.Losses losses) {
        Pairs.Check check = losses.check();
        return "\nMean time between unrecoverable failures: " + time(losses.meanSeconds())
                + ", if nodes fail independently and a repair takes " + time(losses.repairSeconds())
                + "\nCheck, with repairs of " + time(check.repairSeconds()) + ": " + time(check.formulaSeconds())
                + " by the formula, "
                + time(check.simulatedSeconds()) + " over " + check.losses() + " simulated losses";
    }

    private static String time(double seconds) {
        return seconds < 2 * YEAR_SECONDS
                ? Durations.format(Durations.seconds(seconds))
                : String.format(Locale.ROOT, "%,.1f years", seconds / YEAR_SECONDS);
    }
}
