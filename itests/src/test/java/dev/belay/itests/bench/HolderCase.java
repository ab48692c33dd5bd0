package dev.belay.itests.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.Belay;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.itests.Patience;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A job on a holder's core while a full checkpoint arrives every few seconds, against the same job with none. The
 * sender and its node are kept on another core, as they would be on another machine.
 */
public final class HolderCase implements Case {
    private static final int SWEEPS = 1200;

    /** The holder's own job: for each line read, it smooths 32 MiB for some seconds and prints how many. */
    public static void main(String[] arguments) throws IOException {
        double[] cells = new SplittableRandom(1).doubles(4 << 20).toArray();
        double[] next = new double[cells.length];
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        while (orders.readLine() != null) {
            long start = System.nanoTime();
            for (int sweep = 0; sweep < SWEEPS; sweep++) {
                smooth(cells, next);
                smooth(next, cells);
            }
            System.out.println((System.nanoTime() - start) / 1e9);
        }
    }

    private static void smooth(double[] from, double[] to) {
        for (int i = 1; i < from.length - 1; i++) {
            to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
        }
    }

    @Override
    public Figures run(Bench bench) throws Exception {
        State state = new State();
        JobKey key = JobKey.of("holder");
        bench.grid(2);
        Process job = bench.box
                .java(List.of(), HolderCase.class)
                .redirectOutput(ProcessBuilder.Redirect.PIPE)
                .start();
        long self = ProcessHandle.current().pid();
        String cores = "0-" + (Runtime.getRuntime().availableProcessors() - 1);
        try (Belay belay = bench.connect("node-1");
                BufferedReader times = job.inputReader(UTF_8)) {
            return State.measure(belay, key, State.CODEC, Bench.ON_REQUEST, attempt -> {
                Bench.Work checkpoint = () -> {
                    state.change(1.0);
                    attempt.checkpoint(state.cells, Level.REPLICATED);
                };
                for (int warm = 0; warm < 4; warm++) {
                    checkpoint.run();
                }
                pin(bench, "0", self, bench.pid("node-1"));
                pin(bench, "1", job.pid(), bench.pid("node-2"));
                Figures figures = bench.interleave(
                        "s",
                        1,
                        bench.quick ? 1 : 5,
                        () -> beside(job, times, checkpoint),
                        () -> beside(job, times, () -> {}));
                assertThat(bench.replicated(key).holders()).contains("node-2");
                state.check(attempt);
                return figures;
            });
        } finally {
            pin(bench, cores, self);
            job.destroyForcibly();
        }
    }

    private static double beside(Process job, BufferedReader times, Bench.Work work) throws Exception {
        job.getOutputStream().write('\n');
        job.getOutputStream().flush();
        work.run();
        return Double.parseDouble(times.readLine());
    }

    /** Threads that end meanwhile make taskset fail, so it is tried until it has reached them all. */
    private static void pin(Bench bench, String cores, long... processes) {
        for (long pid : processes) {
            Patience.await()
                    .until(() -> bench.box
                                    .start(bench.box.program(List.of("taskset", "-apc", cores, Long.toString(pid))))
                                    .await()
                                    .exit()
                            == 0);
        }
    }
}
