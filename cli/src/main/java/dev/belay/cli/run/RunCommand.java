package dev.belay.cli.run;

import dev.belay.cli.shared.Home;
import dev.belay.node.Node;
import dev.belay.runtime.Settings;
import dev.belay.wrap.Run;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code belay run}. */
@Command(
        name = "run",
        sortOptions = false,
        abbreviateSynopsis = true,
        showEndOfOptionsDelimiterInUsageHelp = true,
        description =
                "Runs a program that writes its own restart files, and keeps them safe. The same line resumes it.",
        footer = {"", "Example:", "  belay run --state 'ck.*' --resume 'lmp -in resume.lmp' -- lmp -in start.lmp"})
public final class RunCommand implements Callable<Integer> {
    @Mixin
    private RunOptions options = new RunOptions();

    @Override
    public Integer call() {
        Settings settings = Home.settings();
        Run run = new Run(
                options.toSpec(Path.of("").toAbsolutePath()),
                settings,
                message -> System.err.println("belay: " + message));
        try (Node node = Home.node(settings)) {
            return SignalRelay.attach(run).execute(node).status();
        }
    }
}
