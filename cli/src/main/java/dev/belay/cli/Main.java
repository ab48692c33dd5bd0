package dev.belay.cli;

import dev.belay.api.BelayException;
import dev.belay.api.JobKey;
import dev.belay.spi.Durations;
import dev.belay.spi.PolicySpec;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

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
        String asked = arguments.length == 0 ? "" : arguments[0];
        Logging.configure(asked.equals("agent"));
        System.exit(commandLine(asked).execute(arguments));
    }

    /** Reading a command's annotations is slow, so the others are built only for help. */
    static CommandLine commandLine(String asked) {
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
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, text -> convert(Durations::parse, text))
                .registerConverter(PolicySpec.class, text -> convert(PolicySpec::parse, text))
                .registerConverter(JobKey.class, text -> convert(JobKey::of, text))
                .setExecutionStrategy(Main::execute)
                .setParameterExceptionHandler((e, arguments) -> misused(e))
                .setExecutionExceptionHandler((e, command, parsed) -> failed(e, command));
    }

    private static int execute(CommandLine.ParseResult parsed) {
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine last = path.get(path.size() - 1);
        Object command = last.getCommand();
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        if (!(command instanceof Runnable || command instanceof Callable || command instanceof Method)) {
            last.usage(last.getErr());
            return CommandLine.ExitCode.USAGE;
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static <T> T convert(Function<String, T> parser, String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | BelayException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static int misused(ParameterException e) {
        PrintWriter err = e.getCommandLine().getErr();
        err.println("belay: " + e.getMessage());
        UnmatchedArgumentException.printSuggestions(e, err);
        err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return CommandLine.ExitCode.USAGE;
    }

    private static int failed(Exception e, CommandLine command) {
        Throwable cause = e instanceof UncheckedIOException || e instanceof CompletionException ? e.getCause() : e;
        String message = cause instanceof BelayException refused
                ? refused.getMessage()
                : cause + " (BELAY_LOG=debug shows where)";
        command.getErr().println("belay: " + message.replaceAll("\\s*\\R\\s*", " "));
        LoggerFactory.getLogger(Main.class).debug("the command failed", e);
        return CommandLine.ExitCode.SOFTWARE;
    }
}
