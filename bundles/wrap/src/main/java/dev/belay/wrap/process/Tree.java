package dev.belay.wrap.process;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Every process that a program started. One belongs if it carries the job's variable, or if its parent or its
 * session's leader belongs, so neither a new group, a new session nor a cleared environment alone loses it.
 */
public final class Tree {
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(60);
    private static final long POLL_NANOS = 10_000_000;

    private final String mark;
    private final Set<Long> leaders;

    /** {@code mark} is the start of an entry in the environment. */
    Tree(String mark, Set<Long> leaders) {
        this.mark = "\0" + mark;
        this.leaders = leaders;
    }

    /** Ends what earlier attempts left running on this machine, such as the program of a wrapper that is paused. */
    public static void endEarlier(String variable) {
        new Tree(variable + "=", Set.of()).kill();
    }

    List<Proc> members() {
        long self = ProcessHandle.current().pid();
        Set<Long> found = new HashSet<>(leaders);
        List<Proc> all = Proc.all().stream().filter(proc -> proc.pid() != self).toList();
        for (Proc proc : all) {
            if (("\0" + Proc.read(Long.toString(proc.pid()), "environ")).contains(mark)) {
                found.add(proc.pid());
            }
        }
        for (int known = -1; known != found.size(); ) {
            known = found.size();
            for (Proc proc : all) {
                if (found.contains(proc.parent()) || found.contains(proc.session())) {
                    found.add(proc.pid());
                }
            }
        }
        return all.stream().filter(proc -> found.contains(proc.pid())).toList();
    }

    /** Returns once no member can write any more. */
    void kill() {
        long deadline = System.nanoTime() + TIME_TO_DIE.toNanos();
        Set<Long> known = new HashSet<>(leaders);
        for (List<Proc> left = members(); !left.isEmpty(); left = new Tree(mark.substring(1), known).members()) {
            if (System.nanoTime() - deadline > 0) {
                throw new BelayException(
                        Reason.OWNED,
                        "process " + left.get(0).pid() + " of this job does not end when killed, and may still write"
                                + " its files; run this again once it is gone");
            }
            for (Proc proc : left) {
                // A dying process shows no environment, so it is followed by its id from here on.
                known.add(proc.pid());
                ProcessHandle.of(proc.pid()).ifPresent(ProcessHandle::destroyForcibly);
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
