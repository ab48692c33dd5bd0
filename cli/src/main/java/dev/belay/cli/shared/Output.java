package dev.belay.cli.shared;

import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin of every command that reports. */
public final class Output {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    public boolean json() {
        return json;
    }

    /** Prints {@code value} as JSON if that was asked for, or else the text, unless it is empty. */
    public void print(Object value, Supplier<?> text) {
        String printed = json ? Json.write(value) : text.get().toString().stripTrailing();
        if (!printed.isEmpty()) {
            command.commandLine().getOut().println(printed);
        }
    }
}
