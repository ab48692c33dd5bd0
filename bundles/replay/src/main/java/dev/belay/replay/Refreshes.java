package dev.belay.replay;

/**
 * When the fault model is asked: at each fault, and then at growing steps while its effect fades. The steps are longer
 * for a long trace or a large history, so that a replay's cost is bounded.
 */
final class Refreshes {
    private static final double WORK = 2e7;

    private final double[] faults;
    private final double step;
    private int seen;

    Refreshes(double[] faults, int nodes, double length) {
        this.faults = faults;
        step = Math.max(60, length / Math.max(200, Math.min(5000, WORK / (nodes + faults.length))));
    }

    double after(double now) {
        while (seen < faults.length && faults[seen] <= now) {
            seen++;
        }
        double quiet = seen == 0 ? Double.POSITIVE_INFINITY : now - faults[seen - 1];
        double tick = now + Math.min(Math.max(quiet, step), 4 * step);
        return seen == faults.length ? tick : Math.min(tick, Math.max(faults[seen], now + step / 4));
    }
}
