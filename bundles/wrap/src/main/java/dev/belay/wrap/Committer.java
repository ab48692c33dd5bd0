package dev.belay.wrap;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.api.Level;
import dev.belay.wrap.files.FileSaver;
import dev.belay.wrap.files.Snapshot;
import dev.belay.wrap.files.Stamp;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns snapshots into checkpoints, one at a time. A failure is reported and goes no further. */
final class Committer {
    enum Outcome {
        COMMITTED,
        /** The files moved on, so the next set will do. */
        OVERTAKEN,
        REJECTED,
        FAILED
    }

    private final Job job;
    private final Shell shell;
    private final FileSaver saver;
    private final Requests requests;
    private boolean failing;

    Committer(Job job, Shell shell, FileSaver saver, Requests requests) {
        this.job = job;
        this.shell = shell;
        this.saver = saver;
        this.requests = requests;
    }

    /** {@code present} is every state path that existed when the snapshot was chosen. */
    Outcome checkAndCommit(Snapshot snapshot, Set<Path> present) {
        Optional<String> check = job.spec().check();
        try {
            if (check.isPresent()) {
                if (!shell.succeeds(check.get(), Redirect.DISCARD)) {
                    return Outcome.REJECTED;
                }
                // The verdict is worth nothing if the check saw other files than these.
                Map<Path, Stamp> now = job.folder().state().scan();
                if (!present.containsAll(now.keySet())
                        || !snapshot.files().entrySet().stream()
                                .allMatch(file -> file.getValue().isFolder()
                                        || file.getValue().equals(now.get(file.getKey())))) {
                    return Outcome.OVERTAKEN;
                }
            }
        } catch (UncheckedIOException e) {
            return failed(e);
        }
        return commit(snapshot, false);
    }

    Outcome commit(Snapshot snapshot, boolean repeat) {
        try {
            if (saver.save(snapshot, Level.REPLICATED, repeat).isEmpty()) {
                return Outcome.OVERTAKEN;
            }
            recovered();
            return Outcome.COMMITTED;
        } catch (RuntimeException e) {
            return failed(e);
        }
    }

    /** Says so once for a run of failures. */
    synchronized Outcome failed(RuntimeException e) {
        if (e instanceof BelayException known && known.reason() == Reason.SUPERSEDED) {
            requests.superseded(known.getMessage());
        } else if (!failing) {
            failing = true;
            job.say("a checkpoint failed, so the one before stays and the job goes on: "
                    + (e instanceof BelayException ? e.getMessage() : e));
        }
        return Outcome.FAILED;
    }

    private synchronized void recovered() {
        if (failing) {
            failing = false;
            job.say("checkpoints succeed again");
        }
    }

    void abandon() {
        saver.abandon();
    }
}
