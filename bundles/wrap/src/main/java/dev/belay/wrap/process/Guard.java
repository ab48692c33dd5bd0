package dev.belay.wrap.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Collection;
import java.util.stream.Collectors;

/**
 * A shell in a session of its own that reads a pipe from this process. It sends signals on request, and when the pipe
 * closes unannounced, as it does however this process dies, it kills the program's {@link Tree}.
 */
final class Guard implements AutoCloseable {
    /** Members are stopped as they are found, so that none forks or loses its parent during the search. */
    private static final String SCRIPT = """
            trap '' HUP INT TERM USR1 USR2 PIPE
            while read -r word rest; do
                case $word in
                    leader) leader=$rest ;;
                    release) exit ;;
                    *) kill -s "$word" -- $rest; echo ;;
                esac
            done
            marked=$(grep -lszxF "$1" /proc/[0-9]*/environ)
            found=" ${leader:=none} "
            kill -s STOP -- "-$leader"
            more=yes
            while [ "$more" ]; do
                more=
                for stat in /proc/[0-9]*/stat; do
                    read -r line <"$stat" || continue
                    pid=${line%% *}
                    set -- ${line##*) }
                    case $found in *" $pid "*) continue ;; esac
                    case $found$marked in
                        *" $2 "* | *" $4 "* | *"/$pid/"*) kill -s STOP "$pid"; found="$found$pid "; more=yes ;;
                    esac
                done
            done
            kill -s KILL $found
            """;

    private final Process shell;

    /** {@code mark} is the whole entry that the program's environment will carry. */
    Guard(String mark) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("setsid", "/bin/sh", "-c", SCRIPT, "belay-guard", mark)
                .directory(new File("/"))
                .redirectError(Redirect.DISCARD);
        shell = builder.start();
    }

    void follow(long leader) {
        tell("leader " + leader, false);
    }

    /** Returns once the signal is sent. A negative target is a process group. */
    void signal(String name, Collection<Long> targets) {
        if (!targets.isEmpty()) {
            tell(targets.stream().map(Object::toString).collect(Collectors.joining(" ", name + " ", "")), true);
        }
    }

    private synchronized void tell(String line, boolean answered) {
        try {
            shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
            shell.getOutputStream().flush();
            if (answered && shell.getInputStream().read() < 0) {
                throw new IOException("the guard process was killed");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Leaves the tree as it is. */
    @Override
    public void close() {
        try {
            tell("release", false);
        } catch (UncheckedIOException gone) {
            shell.destroyForcibly();
        }
    }
}
