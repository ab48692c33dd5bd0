package dev.belay.wrap;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.api.Level;
import dev.belay.client.transfer.Signals;
import dev.belay.node.Claim;
import dev.belay.node.Lease;
import dev.belay.runtime.Ids;
import dev.belay.wrap.process.Program;
import dev.belay.wrap.process.StopSignal;
import dev.belay.wrap.process.Tree;
import dev.belay.wrap.watch.Exit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One run of the program under one lease: prepares the folder, supervises the program, and ends the lease. */
final class Attempt {
    private static final Duration TICK = Duration.ofMillis(25);

    /** How long the rest of the tree may take to end, once the first process has. */
    private static final Duration GRACE = Duration.ofMinutes(5);

    /** How long the program may take to end when its node is stopping. */
    private static final Duration NODE_GRACE = Duration.ofSeconds(8);

    /** A scheduler signals all of a job's processes at once, and the program may act on that before this one hears. */
    private static final Duration SIGNAL_LAG = Duration.ofMillis(250);

    /** A program that exits 0 this soon after USR1 was probably obeying it. */
    private static final Duration WARNING = Duration.ofMinutes(10);

    private final Job job;
    private final Lease lease;
    private final Requests requests;
    private final Shell shell;
    private @Nullable Captures captures;
    private OptionalLong stoppedAt = OptionalLong.empty();
    private OptionalLong warnedAt = OptionalLong.empty();

    Attempt(Job job, Lease lease, Requests requests) {
        this.job = job;
        this.lease = lease;
        this.requests = requests;
        this.shell = new Shell(job.folder().path(), "BELAY_JOB_" + job.id(), Ids.random());
    }

    /** Whether the program got as far as a new checkpoint. */
    boolean progressed() {
        return captures != null && captures.progressed();
    }

    Result run(Claim.Start start, Runnable beforeStart, Runnable beforeFinish) {
        requests.due.set(false);
        try (Signals signals = Signals.start(lease, requests)) {
            Opening opening = open(start, signals);
            Committer committer = new Committer(job, shell, opening.saver(), requests);
            if (opening.resuming() && !opening.stored()) {
                adopt(opening, signals);
            }
            beforeStart.run();
            if (requests.awaitEnd(Duration.ZERO)) {
                return end(
                        signals,
                        Result.Ending.SUSPENDED,
                        requests.stopped().orElse(StopSignal.TERM).status());
            }
            List<String> command = opening.resuming()
                    ? job.spec().resume().map(Shell::line).orElse(job.spec().command())
                    : job.spec().command();
            NamedInputs inputs =
                    new NamedInputs(job.folder().path(), opening.snapshot().inputs());
            int status;
            try (Program program = Program.start(shell.builder(command), shell.variable(), shell.token())) {
                signals.restartInterval();
                captures = job.capturing()
                        ? new Captures(job, opening, inputs, program, committer, requests, signals)
                        : null;
                status = supervise(program);
            }
            Result.Ending ending = judge(status);
            if (captures != null
                    && (ending == Result.Ending.DONE || requests.lost().isPresent())) {
                captures.abandon();
            } else if (captures != null) {
                captures.last(status);
            }
            if (ending == Result.Ending.DONE && requests.lost().isEmpty()) {
                beforeFinish.run();
            }
            return end(signals, ending, status);
        }
    }

    private Opening open(Claim.Start start, Signals signals) {
        try {
            if (lease.grant().resumed() || start == Claim.Start.FROM_SCRATCH) {
                Tree.endEarlier(shell.variable());
            }
            return Opening.prepare(job, lease, start);
        } catch (IOException | UncheckedIOException e) {
            throw giveUp(
                    signals,
                    new BelayException(
                            Reason.INVALID,
                            "cannot prepare " + job.folder().path() + " (" + e + "); the job's checkpoints are kept, so"
                                    + " run this again when that is put right",
                            e));
        } catch (BelayException e) {
            throw giveUp(signals, e);
        }
    }

    /** Without this checkpoint, the next resume would move the adopted files aside and start from nothing. */
    private void adopt(Opening opening, Signals signals) {
        try {
            if (opening.saver().save(opening.snapshot(), Level.DURABLE, false).isEmpty()) {
                throw new BelayException(
                        Reason.NOT_STORED, "they are changing; stop what writes them, and run this again");
            }
        } catch (BelayException e) {
            throw giveUp(
                    signals,
                    new BelayException(
                            e.reason(), "cannot adopt the files, so --adopt is still needed: " + e.getMessage(), e));
        }
    }

    private BelayException giveUp(Signals signals, BelayException refusal) {
        signals.close();
        try {
            lease.suspend();
        } catch (BelayException e) {
            refusal.addSuppressed(e);
        }
        return refusal;
    }

    private int supervise(Program program) {
        long began = System.nanoTime();
        OptionalInt status = program.awaitExit(TICK);
        while (status.isEmpty()) {
            relay(program);
            Duration idle = captures == null ? TICK : captures.step();
            status = program.awaitExit(idle.compareTo(TICK) < 0 ? idle : TICK);
        }
        if (System.nanoTime() - began > SIGNAL_LAG.toNanos()) {
            requests.awaitEnd(SIGNAL_LAG);
        }
        relay(program);
        requests.stopped()
                .ifPresent(signal -> program.awaitRest(
                        signal,
                        GRACE,
                        () -> overdue() || requests.lost().isPresent() || requests.stops.contains(StopSignal.INT)));
        if (status.getAsInt() != 0 || requests.awaitEnd(Duration.ZERO)) {
            // What is killed here may be in the middle of a file, and that can only be seen while it lives.
            if (captures != null) {
                captures.killing();
            }
            program.kill();
        }
        return status.getAsInt();
    }

    private void relay(Program program) {
        if (requests.lost().isPresent() || overdue()) {
            if (captures != null) {
                captures.killing();
            }
            program.kill();
            return;
        }
        StopSignal stop = requests.stops.poll();
        if (stop != null) {
            stoppedAt = OptionalLong.of(System.nanoTime());
            program.frozen(() -> {
                if (captures != null) {
                    captures.stopping(stop);
                }
                program.signal(stop.name());
            });
        }
        for (String name = requests.signals.poll(); name != null; name = requests.signals.poll()) {
            program.signal(name);
            warnedAt = OptionalLong.of(System.nanoTime());
        }
        if (requests.pause.getAndSet(false)) {
            program.pause();
        }
    }

    private boolean overdue() {
        return requests.nodeStopping() && stoppedAt.isPresent() && !within(stoppedAt, NODE_GRACE);
    }

    private Result.Ending judge(int status) {
        boolean asked = requests.stopped().isPresent() || within(warnedAt, WARNING);
        if (status != 0) {
            return asked || Exit.orderly(status) ? Result.Ending.SUSPENDED : Result.Ending.FAILED;
        }
        boolean done = requests.lost().isEmpty()
                && job.spec()
                        .doneWhen()
                        .map(test -> shell.succeeds(test, Redirect.INHERIT))
                        .orElse(!asked);
        return done ? Result.Ending.DONE : Result.Ending.SUSPENDED;
    }

    /** The program's status passes through even if the ledger cannot be told. */
    private Result end(Signals signals, Result.Ending ending, int status) {
        signals.close();
        String next = captures != null && captures.resumable()
                ? "; the same command resumes it"
                : "; it has no checkpoint" + (job.folder().state().isEmpty() ? ", since no --state is named" : " yet");
        try {
            if (requests.lost().isEmpty()) {
                switch (ending) {
                    case DONE -> lease.finish(OptionalLong.empty());
                    case FAILED -> lease.fail("exit status " + status);
                    default -> lease.suspend();
                }
            }
        } catch (BelayException e) {
            if (e.reason() == Reason.SUPERSEDED) {
                requests.superseded(e.getMessage());
            } else {
                job.say("the end of job '" + job.key() + "' is not recorded: " + e.getMessage());
            }
        }
        if (requests.lost().isPresent()) {
            job.say(requests.lost().get() + "; the program was stopped here");
            return Result.superseded();
        }
        if (ending != Result.Ending.DONE) {
            job.say("job '" + job.key() + "' "
                    + (ending == Result.Ending.FAILED ? "failed with exit status " + status : "is suspended") + next);
        }
        return new Result(ending, status);
    }

    private static boolean within(OptionalLong since, Duration time) {
        return since.isPresent() && System.nanoTime() - since.getAsLong() < time.toNanos();
    }
}
