package dev.belay.cli.policy;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.cli.shared.Home;
import dev.belay.cli.shared.Output;
import dev.belay.cli.shared.TextTable;
import dev.belay.launcher.Container;
import dev.belay.node.Node;
import dev.belay.node.Plugins;
import dev.belay.runtime.Caller;
import dev.belay.runtime.ClusterKey;
import dev.belay.runtime.Desk;
import dev.belay.runtime.Ids;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Settings;
import dev.belay.spi.Durations;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.cluster.Member;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "schedule", description = "Show when an interval policy would checkpoint. It needs no cluster.")
final class ScheduleCommand implements Runnable {
    @Spec
    private CommandSpec command = CommandSpec.create();

    @Mixin
    private Output output = new Output();

    @Parameters(paramLabel = "POLICY", description = "NAME[:key=value,...]")
    private PolicySpec policy = PolicySpec.parse("adaptive");

    @Option(names = "--count", paramLabel = "N", description = "How many checkpoints (default: 10).")
    private int count = 10;

    @Option(names = "--checkpoint", paramLabel = "D", description = "What one costs the job (default: 1m).")
    private Duration checkpoint = Duration.ofMinutes(1);

    @Option(names = "--mtbf", paramLabel = "D", description = "One node's mean time between faults (default: 24h).")
    private Duration mtbf = Duration.ofHours(24);

    @Option(names = "--width", paramLabel = "N", description = "How many nodes the job runs on (default: 1).")
    private int width = 1;

    @Option(names = "--fault-index", paramLabel = "X", description = "Their fault index (default: 1, the average).")
    private double faultIndex = 1;

    @Override
    public void run() {
        require(count >= 1 && count <= Plugins.MAX_SCHEDULE, "--count is from 1 to " + Plugins.MAX_SCHEDULE);
        require(!mtbf.isZero() && !checkpoint.isZero(), "--checkpoint and --mtbf must be longer than zero");
        require(
                width >= 1 && faultIndex > 0 && Double.isFinite(faultIndex),
                "--width and --fault-index must be above zero");
        List<BigDecimal> times = new ArrayList<>();
        TextTable table = new TextTable("CHECKPOINT", "AT", "INTERVAL");
        Duration at = Duration.ZERO;
        for (Duration interval : intervals(Home.settings())) {
            at = at.plus(interval);
            BigDecimal seconds = BigDecimal.valueOf(Durations.toSeconds(at)).stripTrailingZeros();
            times.add(seconds.setScale(Math.max(0, seconds.scale())));
            table.row(times.size(), at, interval);
        }
        output.print(times, () -> table);
    }

    /** While the cluster is away, the stock policies and the folder's are still at hand. */
    @SuppressWarnings("rawtypes") // a class literal has no type argument
    private List<Duration> intervals(Settings settings) {
        try (Node node = Home.node(settings)) {
            return ask(node.service(Plugins.class));
        } catch (BelayException e) {
            if (e.reason() != Reason.UNREACHABLE) {
                throw e;
            }
        }
        try (Container alone = Container.start(List.of("interval", "plugins"), List.of())) {
            Member self = new Member("schedule", Ids.random(), Member.Role.VISITOR, "", Map.of());
            alone.register(
                    NodeContext.class, new NodeContext(settings, self, new ClusterKey(Ids.randomBytes(32))), Map.of());
            return ask(alone.services(Desk.class).stream()
                    .map(desk -> desk.instance().open(new Caller(Caller.processUser(), false)))
                    .filter(Plugins.class::isInstance)
                    .map(Plugins.class::cast)
                    .findFirst()
                    .orElseThrow());
        }
    }

    private List<Duration> ask(Plugins plugins) {
        return plugins.schedule(policy.toString(), count, checkpoint, mtbf, width, faultIndex);
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), message);
        }
    }
}
