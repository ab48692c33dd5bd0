package dev.belay.cli;

import dev.belay.api.BelayException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IExecutionStrategy;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs the command that was parsed, and turns what goes wrong into a message and an exit status. */
final class Execution implements IExecutionStrategy, IParameterExceptionHandler, IExecutionExceptionHandler {
    @Override
    public int execute(ParseResult parsed) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine last = path.get(path.size() - 1);
        Object command = last.getCommand();
        if (command instanceof Runnable || command instanceof Callable || command instanceof Method) {
            return new CommandLine.RunLast().execute(parsed);
        }
        last.usage(last.getErr());
        return ExitCode.USAGE;
    }

    @Override
    public int handleParseException(ParameterException e, String[] arguments) {
        PrintWriter err = e.getCommandLine().getErr();
        err.println("belay: " + e.getMessage());
        UnmatchedArgumentException.printSuggestions(e, err);
        err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    @Override
    public int handleExecutionException(Exception e, CommandLine command, ParseResult parsed) {
        return failed(e, command.getErr());
    }

    static int failed(Throwable e, PrintWriter err) {
        Throwable cause = e instanceof UncheckedIOException || e instanceof CompletionException ? e.getCause() : e;
        String message = cause instanceof BelayException refused
                ? refused.getMessage()
                : cause + " (BELAY_LOG=debug shows where)";
        err.println("belay: " + message.replaceAll("\\s*\\R\\s*", " "));
        LoggerFactory.getLogger(Execution.class).debug("the command failed", e);
        return ExitCode.SOFTWARE;
    }
}
