package dev.belay.cli.faults;

import dev.belay.cli.shared.Home;
import dev.belay.cli.shared.Output;
import dev.belay.cli.shared.TextTable;
import dev.belay.node.Faults;
import dev.belay.node.Node;
import dev.belay.runtime.Ids;
import dev.belay.spi.Fault;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "faults",
        description = "List, report or import the nodes' faults.",
        subcommands = {FaultsCommand.Listing.class, FaultsCommand.Report.class, ImportCommand.class})
public final class FaultsCommand {
    @Command(name = "list", description = "List faults, oldest first.")
    static final class Listing implements Runnable {
        @Mixin
        private Output output = new Output();

        @Parameters(paramLabel = "NODE", arity = "0..1", description = "Only this node's.")
        private @Nullable String name;

        @Override
        public void run() {
            try (Node node = Home.node()) {
                Faults index = node.service(Faults.class);
                List<Fault> faults = (name == null ? Faults.histories(index) : List.of(index.history(name)))
                        .stream()
                                .flatMap(history -> history.faults().stream())
                                .sorted(Comparator.comparing(Fault::start))
                                .toList();
                output.print(faults, () -> {
                    TextTable table = new TextTable("START", "END", "NODE", "KIND", "CAUSE");
                    faults.forEach(
                            fault -> table.row(fault.start(), fault.end(), fault.node(), fault.kind(), fault.cause()));
                    return faults.isEmpty() ? "No fault is recorded." : table;
                });
            }
        }
    }

    @Command(name = "report", description = "Record a node's fault, unless it is known.")
    static final class Report implements Runnable {
        @Mixin
        private Output output = new Output();

        @Parameters(paramLabel = "NODE", description = "Its name or an alias.")
        private String name = "";

        @Option(names = "--cause", paramLabel = "TEXT", description = "What went wrong.")
        private String cause = "reported by an operator";

        @Option(names = "--start", paramLabel = "TIME", description = "Such as 2026-03-01T14:30:00Z (default: now).")
        private @Nullable Instant start;

        @Option(names = "--end", paramLabel = "TIME", description = "When the node was back.")
        private @Nullable Instant end;

        @Option(names = "--interruption", description = "It was not the node's fault, like a preemption.")
        private boolean interruption;

        @Override
        public void run() {
            Instant time = start == null ? Instant.now() : start;
            Fault.Kind kind = interruption ? Fault.Kind.INTERRUPTION : Fault.Kind.NODE;
            try (Node node = Home.node()) {
                boolean added = node.service(Faults.class)
                        .report(new Fault(Ids.of(name + " " + time), name, time, end, cause, kind));
                output.print(
                        Map.of("node", name, "new", added),
                        () -> added
                                ? "Recorded a fault of " + name + "."
                                : "That fault of " + name + " is already known.");
            }
        }
    }
}
