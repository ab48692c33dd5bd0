package dev.belay.itests.bench;

/** A restore after 100 incremental checkpoints, against one after a single full checkpoint. */
final class RestoreHistoryCase implements Case {
    @Override
    public Figures run(Bench bench) throws Exception {
        bench.grid(3);
        Stored history = new Stored(bench, "history", 100);
        Stored single = new Stored(bench, "single", 0);
        return bench.interleave("ms", 2, history::restoreMillis, single::restoreMillis);
    }
}
