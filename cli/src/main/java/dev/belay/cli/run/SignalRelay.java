package dev.belay.cli.run;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.wrap.Run;
import dev.belay.wrap.process.StopSignal;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;

/** Hands this process's signals to a run. Those that the process was started to ignore, as under nohup, stay so. */
public final class SignalRelay {
    private SignalRelay() {}

    /** Takes effect when the program is about to start. Until then a signal ends this process, which is harmless. */
    public static Run attach(Run run) {
        return run.beforeStart(() -> install(run));
    }

    /** {@code sun.misc.Signal} is exported for this use, but naming it draws a warning that cannot be suppressed. */
    private static void install(Run run) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Method handle = signal.getMethod("handle", signal, handler);
            for (String name : List.of("HUP", "INT", "TERM", "USR1", "TSTP")) {
                Object relay = Proxy.newProxyInstance(
                        SignalRelay.class.getClassLoader(), new Class<?>[] {handler}, (proxy, method, arguments) -> {
                            switch (name) {
                                case "USR1" -> run.signal(name);
                                case "TSTP" -> run.pause();
                                default -> run.stop(StopSignal.valueOf(name));
                            }
                            return null;
                        });
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), relay);
            }
        } catch (ReflectiveOperationException e) {
            throw new BelayException(
                    Reason.INVALID, "this JVM does not let Belay handle signals (" + e + "); run it without -Xrs", e);
        }
    }
}
