package dev.belay.cli.events;

import dev.belay.cli.shared.Home;
import dev.belay.cli.shared.Output;
import dev.belay.cli.shared.TextTable;
import dev.belay.node.Event;
import dev.belay.node.Jobs;
import dev.belay.node.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "events", description = "Show what happened to jobs and nodes, oldest first.")
public final class EventsCommand implements Runnable {
    @Mixin
    private Output output = new Output();

    @Option(names = "--job", paramLabel = "ID", description = "Only this job's events.")
    private @Nullable String job;

    @Override
    public void run() {
        try (Node node = Home.node()) {
            List<Event> events = node.service(Jobs.class).events().stream()
                    .filter(event -> job == null || event.job().equals(job))
                    .toList();
            TextTable table = new TextTable("TIME", "EVENT", "NODE", "JOB", "MESSAGE");
            events.forEach(event -> table.row(event.time(), event.kind(), event.node(), event.job(), event.message()));
            output.print(events, () -> events.isEmpty() ? "No events." : table);
        }
    }
}
