package dev.belay.cli.tiers;

import dev.belay.cli.shared.Home;
import dev.belay.cli.shared.Output;
import dev.belay.node.Node;
import dev.belay.node.Tiers;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "tiers", description = "Show or change where the cluster keeps checkpoints. Running jobs follow.")
public final class TiersCommand implements Runnable {
    @Mixin
    private Output output = new Output();

    @Parameters(paramLabel = "memory|disk|both", arity = "0..1", description = "The new choice.")
    private Tiers.@Nullable Choice choice;

    @Override
    public void run() {
        try (Node node = Home.node()) {
            Tiers tiers = node.service(Tiers.class);
            if (choice != null) {
                tiers.use(choice);
            }
            String current = tiers.current().name().toLowerCase(Locale.ROOT);
            output.print(Map.of("tiers", current), () -> current);
        }
    }
}
