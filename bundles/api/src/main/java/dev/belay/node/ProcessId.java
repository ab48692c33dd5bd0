package dev.belay.node;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Names a process well enough that another on the same machine can tell that it is gone.
 *
 * @param scope the kernel's boot and PID namespace; empty where the system does not tell
 * @param started the process's start in clock ticks since that boot, which tells it from a later one of the same id
 */
public record ProcessId(String scope, long pid, long started) {
    private static final int START_FIELD = 19;

    public static ProcessId current() {
        long pid = ProcessHandle.current().pid();
        try {
            String scope =
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                            + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                            + System.getProperty("user.name");
            return new ProcessId(scope, pid, startOf(pid));
        } catch (IOException notLinux) {
            return new ProcessId("", pid, 0);
        }
    }

    /** The process that has this id now, unless there is none or the system does not tell. */
    public static Optional<ProcessId> of(long pid) {
        try {
            return Optional.of(new ProcessId(current().scope, pid, startOf(pid)))
                    .filter(found -> found.started >= 0);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** True only if the process was this user's, on this machine, and has certainly ended. */
    public boolean knownDead() {
        if (scope.isEmpty() || !scope.equals(current().scope)) {
            return false;
        }
        try {
            return startOf(pid) != started;
        } catch (IOException e) {
            return e instanceof NoSuchFileException;
        }
    }

    /** Minus one for a process that has exited and is not yet reaped. */
    private static long startOf(long pid) throws IOException {
        String stat = Files.readString(Path.of("/proc", Long.toString(pid), "stat"), StandardCharsets.ISO_8859_1);
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return fields[0].equals("Z") ? -1 : Long.parseLong(fields[START_FIELD]);
    }
}
