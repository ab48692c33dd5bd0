package dev.belay.runtime;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.util.List;
import java.util.Map;

/** What the {@code belay} script tells the JVM that it starts, for starting further processes. */
public final class Invocation {
    private Invocation() {}

    /** Another {@code belay} command, in the user's locale. */
    public static ProcessBuilder command(String... arguments) {
        String script = System.getProperty("belay.script");
        if (script == null) {
            throw new BelayException(
                    Reason.INVALID,
                    "this JVM was not started by the belay script, so it cannot start belay commands;"
                            + " name the script with -Dbelay.script=PATH");
        }
        ProcessBuilder builder = new ProcessBuilder(script);
        builder.command().addAll(List.of(arguments));
        restoreLocale(builder.environment());
        return builder;
    }

    /** Takes back the {@code LC_ALL} that the script sets for this JVM where the user's locale has only ASCII. */
    public static void restoreLocale(Map<String, String> environment) {
        String before = System.getProperty("belay.locale", "kept");
        if (before.equals("unset")) {
            environment.remove("LC_ALL");
        } else if (before.startsWith("=")) {
            environment.put("LC_ALL", before.substring(1));
        }
    }
}
