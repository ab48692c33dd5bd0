package dev.belay.wrap;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.api.JobKey;
import dev.belay.node.Claim;
import dev.belay.node.Jobs;
import dev.belay.node.Lease;
import dev.belay.node.Node;
import dev.belay.node.ProcessId;
import dev.belay.node.Recovery;
import dev.belay.runtime.Ids;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import dev.belay.spi.Decision;
import dev.belay.spi.Durations;
import dev.belay.spi.PolicySpec;
import dev.belay.wrap.files.Selection;
import dev.belay.wrap.process.StopSignal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs a command as a job, with this process's input, output and environment. A refusal is a {@link BelayException}
 * that names the way on, and comes before the program starts or the folder changes. Set it up and {@link #execute} it
 * on one thread; {@link #stop}, {@link #signal} and {@link #pause} are for any other.
 */
public final class Run {
    /** What a shell exits with when there is no such command. */
    private static final int NOT_FOUND = 127;

    private static final int ID_LENGTH = 16;

    private final Job job;
    private final Requests requests;
    private Set<Claim.Flag> flags = Set.of(Claim.Flag.AGAIN);
    private Runnable beforeStart = () -> {};
    private Runnable beforeFinish = () -> {};

    /** Checks the patterns. {@code messages} gets Belay's own lines for the user, on any thread. */
    public Run(RunSpec spec, Settings settings, Consumer<String> messages) {
        JobFolder folder = new JobFolder(
                spec,
                List.of(settings.home(), settings.path(Setting.DISK_DIR), settings.path(Setting.KEY_FILE)),
                messages);
        JobKey key = spec.key(System.getenv());
        String id = Ids.of(key + "\0" + folder.path()).substring(0, ID_LENGTH);
        job = new Job(spec, key, id, folder, new Inputs(spec, folder), messages);
        requests = new Requests(messages);
    }

    /** Replaces {@code AGAIN} in the first claim. Without that flag, a finished job is done at once and not run. */
    public Run flags(Claim.Flag... flags) {
        this.flags = Set.of(flags);
        return this;
    }

    /** Has each checkpoint also hold these files as they stand, for a job whose next attempt gets a new folder. */
    public Run carry(Selection files) {
        job.folder().carry(files);
        return this;
    }

    /** Called when the folder is ready, before each start of the program. */
    public Run beforeStart(Runnable hook) {
        beforeStart = hook;
        return this;
    }

    /** Called when the work is done, while the job is still owned. What it throws leaves the job unfinished. */
    public Run beforeFinish(Runnable hook) {
        beforeFinish = hook;
        return this;
    }

    /** Passes the signal to the program, and suspends the job once that has ended. */
    public void stop(StopSignal signal) {
        requests.stop(signal);
    }

    /** Passes a signal such as {@code USR1} to the program. */
    public void signal(String name) {
        requests.signals.add(name);
    }

    /** Stops the program and this process, until this process is continued. */
    public void pause() {
        requests.pause.set(true);
    }

    public Result execute(Node node) {
        RunSpec spec = job.spec();
        if (!Shell.finds(job.folder().path(), spec.command().get(0))) {
            job.say(spec.command().get(0) + ": command not found");
            return new Result(Result.Ending.FAILED, NOT_FOUND);
        }
        Jobs jobs = node.service(Jobs.class);
        Map<String, String> fingerprint = job.inputs().fingerprint();
        Claim.Start start = spec.start();
        for (int failures = 0; ; ) {
            Attempt attempt;
            Result result;
            try (Lease lease = claim(jobs, start, fingerprint)) {
                if (lease.grant().finished()) {
                    return new Result(Result.Ending.DONE, 0);
                }
                attempt = new Attempt(job, lease, requests);
                result = attempt.run(start, beforeStart, beforeFinish);
            }
            failures = attempt.progressed() ? 1 : failures + 1;
            if (result.ending() != Result.Ending.FAILED || spec.retries() == 0 || !retry(node, failures)) {
                return result;
            }
            start = Claim.Start.RESUME_ONLY;
            flags = Set.of();
        }
    }

    private Lease claim(Jobs jobs, Claim.Start start, Map<String, String> fingerprint) {
        List<Path> found = start == Claim.Start.RESUME_OR_START ? job.folder().stateFiles() : List.of();
        try {
            return jobs.claim(new Claim(
                    job.key(),
                    found.isEmpty() ? start : Claim.Start.RESUME_ONLY,
                    flags,
                    fingerprint,
                    job.spec().policy().map(PolicySpec::toString),
                    Optional.empty(),
                    ProcessId.current(),
                    Optional.empty()));
        } catch (BelayException e) {
            if (e.reason() != Reason.NOT_FOUND || found.isEmpty()) {
                throw e;
            }
            throw new BelayException(
                    Reason.NOT_FOUND,
                    "state files exist (" + Job.some(found) + "), but no unfinished job '" + job.key() + "' does: it"
                            + " finished, its command changed, or it never ran under Belay; pass --adopt to resume"
                            + " from them, or --from-scratch to move them aside and start over",
                    e);
        }
    }

    private boolean retry(Node node, int failures) {
        try {
            Decision decision = node.service(Recovery.class)
                    .afterFailure(job.key(), failures, job.spec().retries());
            if (decision instanceof Decision.RestartInPlace restart) {
                job.say("trying again in " + Durations.format(restart.after()));
                return !requests.awaitEnd(restart.after());
            }
            if (decision instanceof Decision.GiveUp giveUp) {
                job.say("giving up: " + giveUp.reason());
            }
        } catch (BelayException e) {
            job.say("not trying again: " + e.getMessage());
        }
        return false;
    }
}
