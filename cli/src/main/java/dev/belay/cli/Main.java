package dev.belay.cli;

import dev.belay.api.BelayException;
import dev.belay.api.JobKey;
import dev.belay.spi.Durations;
import dev.belay.spi.PolicySpec;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Exits 0, 1 on failure, or 2 on bad usage. Results go to standard output, and all else to standard error. */
public final class Main {
    private static final List<String> COMMANDS = List.of(
            "demo",
            "run",
            "submit",
            "grid",
            "local",
            "agent",
            "nodes",
            "jobs",
            "events",
            "pairs",
            "checkpoints",
            "tiers",
            "policy",
            "faults",
            "replay");

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(execute(arguments));
    }

    static int execute(String... arguments) {
        String asked = arguments.length == 0 ? "" : arguments[0];
        Logging.configure(asked.equals("agent"));
        // Picocli would search every jar for Groovy, and load types that no option has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", asked.equals("run") ? "java.(sql|time).*" : "java.sql.*");
        if (asked.equals("run")) {
            Warmup.start();
        }
        try {
            return commandLine(asked).execute(arguments);
        } catch (Error e) {
            return Execution.failed(e, new PrintWriter(System.err, true, Charset.defaultCharset()));
        }
    }

    /** Reading a command's annotations is slow, so the others are built only for help. */
    private static CommandLine commandLine(String asked) {
        CommandSpec root = CommandSpec.create()
                .name("belay")
                .version("belay " + Main.class.getPackage().getImplementationVersion())
                .mixinStandardHelpOptions(true)
                .scopeType(ScopeType.INHERIT);
        CommandLine line = new CommandLine(root);
        for (String name : COMMANDS.contains(asked) ? List.of(asked) : COMMANDS) {
            try {
                String type = Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Command";
                line.addSubcommand(name, Class.forName("dev.belay.cli." + name + "." + type));
            } catch (ClassNotFoundException e) {
                // Not every command exists yet.
            }
        }
        root.usageMessage().description("Keeps long jobs alive on unreliable nodes.");
        Execution execution = new Execution();
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, new Converter<>(Durations::parse))
                .registerConverter(PolicySpec.class, new Converter<>(PolicySpec::parse))
                .registerConverter(JobKey.class, new Converter<>(JobKey::of))
                .setExecutionStrategy(execution)
                .setParameterExceptionHandler(execution)
                .setExecutionExceptionHandler(execution);
    }

    /** Not a lambda: one that implements a picocli interface keeps that interface out of the class archive. */
    private record Converter<T>(Function<String, T> parser) implements ITypeConverter<T> {
        @Override
        public T convert(String text) {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException | BelayException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
