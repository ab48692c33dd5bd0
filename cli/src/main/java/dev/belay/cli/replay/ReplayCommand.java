package dev.belay.cli.replay;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.cli.shared.Home;
import dev.belay.cli.shared.Output;
import dev.belay.cli.shared.TextTable;
import dev.belay.launcher.Container;
import dev.belay.node.Faults;
import dev.belay.node.Node;
import dev.belay.replay.Replay;
import dev.belay.replay.Results;
import dev.belay.replay.Workload;
import dev.belay.replay.report.Figures;
import dev.belay.replay.report.HtmlReport;
import dev.belay.replay.trace.Trace;
import dev.belay.replay.trace.TraceOptions;
import dev.belay.spi.FaultModel;
import dev.belay.spi.IntervalPolicy;
import dev.belay.spi.PolicySpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code belay replay}. */
@Command(
        name = "replay",
        description = "Show how much time each interval policy would have wasted on a history of faults.",
        sortOptions = false)
public final class ReplayCommand implements Runnable {
    @Spec
    private CommandSpec command = CommandSpec.create();

    @Parameters(
            arity = "0..1",
            paramLabel = "TRACE",
            description = "A CSV or JSON trace (default: this cluster's own history).")
    private @Nullable Path file;

    @Option(names = "--policy", paramLabel = "P", description = "A policy to replay (default: all). May be repeated.")
    private List<PolicySpec> policies = new ArrayList<>();

    @Option(
            names = "--jar",
            paramLabel = "JAR",
            description = "A bundle with policies or fault models of your own. May be repeated.")
    private List<Path> jars = new ArrayList<>();

    @Option(names = "--model", paramLabel = "M", description = "The fault model (default: recency).")
    private PolicySpec model = PolicySpec.parse("recency");

    @Option(names = "--html", paramLabel = "FILE", description = "Also write a report with plots.")
    private @Nullable Path html;

    @Mixin
    private WorkloadOptions jobs = new WorkloadOptions();

    @Mixin
    private TraceMixin reading = new TraceMixin();

    @Mixin
    private Output output = new Output();

    /** One policy, as scripts get it. */
    record Row(@JsonUnwrapped Results.Score score, String baseline, double clairvoyantPercent) {}

    @Override
    public void run() {
        Trace trace = file == null ? ownHistory() : reading.read(file);
        List<String> notes = new ArrayList<>(trace.notes());
        Replay.check(trace);
        Workload workload = workload(trace, notes);
        if (html != null) {
            checkTarget(html);
        }
        Results results = replay(trace, workload);
        notes.addAll(Figures.caveats(results, workload));
        notes.forEach(note -> command.commandLine().getErr().println("belay: " + note));
        output.print(
                results.scores().stream()
                        .map(score -> new Row(
                                score, results.baseline(), results.bound().wastePercent()))
                        .toList(),
                () -> Figures.summary(trace, workload) + "\n\n" + table(results));
        if (html != null) {
            write(
                    html,
                    HtmlReport.render(
                            file == null ? "the cluster's history" : String.valueOf(file.getFileName()),
                            trace,
                            workload,
                            results,
                            notes));
        }
    }

    private Trace ownHistory() {
        if (!reading.options().equals(TraceOptions.DEFAULT)) {
            throw new ParameterException(
                    command.commandLine(), "options such as --where say how to read a TRACE, and none is given");
        }
        try (Node node = Home.node()) {
            return Trace.of(Faults.histories(node.service(Faults.class)));
        }
    }

    private Workload workload(Trace trace, List<String> notes) {
        try {
            return jobs.fit(trace, notes);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
    }

    private Results replay(Trace trace, Workload workload) {
        try (Container container = Container.policies(jars)) {
            Catalog<IntervalPolicy> catalog = new Catalog<>(container, IntervalPolicy.class, "policy");
            return Replay.run(
                    trace,
                    workload,
                    new Catalog<>(container, FaultModel.class, "fault model").get(model),
                    (policies.isEmpty() ? catalog.all() : policies)
                            .stream().map(catalog::get).toList());
        }
    }

    private static TextTable table(Results results) {
        TextTable table = new TextTable(Figures.headings(results).stream()
                .map(heading -> heading.toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
        Figures.rows(results).forEach(row -> table.row(row.toArray()));
        return table;
    }

    /** {@code --html trace.csv} is an easy slip, and would destroy the trace. */
    private void checkTarget(Path target) {
        if (Files.isRegularFile(target) && !target.toString().matches("(?is).*\\.html?")) {
            throw new ParameterException(
                    command.commandLine(),
                    "--html would overwrite " + target + "; give a new name, or one that ends in .html");
        }
    }

    private static void write(Path target, String page) {
        try {
            Files.writeString(target, page);
        } catch (IOException e) {
            throw new BelayException(
                    Reason.INVALID,
                    "cannot write the report to " + target + " (" + e.getClass().getSimpleName()
                            + "); give a file in a folder that you may write",
                    e);
        }
    }
}
