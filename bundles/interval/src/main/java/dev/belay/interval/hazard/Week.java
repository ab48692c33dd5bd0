package dev.belay.interval.hazard;

/** How much likelier than average a fault is at this time of the day and on this day of the week. */
final class Week {
    private final Cycle hours;
    private final Cycle days;

    /** Times are seconds since 1970; the zone makes no difference but to where the slots' edges fall. */
    Week(long from) {
        hours = new Cycle(from, 3 * 3600, 8);
        days = new Cycle(from, 86_400, 7);
    }

    void add(long time) {
        hours.add(time);
        days.add(time);
    }

    double factor(long time) {
        return hours.factor(time) * days.factor(time);
    }

    private static final class Cycle {
        /** Faults that each slot is credited with in advance, both seen and expected. */
        private static final double PRIOR = 5;

        private final long from;
        private final int slotSeconds;
        private final int[] counts;
        private int total;

        Cycle(long from, int slotSeconds, int slots) {
            this.from = from;
            this.slotSeconds = slotSeconds;
            counts = new int[slots];
        }

        void add(long time) {
            counts[slot(time)]++;
            total++;
        }

        /** Faults seen in the slot, over those that its share of the time so far would bring. */
        double factor(long time) {
            int slot = slot(time);
            double share = (double) (spentIn(slot, time) - spentIn(slot, from)) / Math.max(1, time - from);
            return (counts[slot] + PRIOR) / (total * share + PRIOR);
        }

        private int slot(long time) {
            return Math.floorMod(Math.floorDiv(time, slotSeconds), counts.length);
        }

        private long spentIn(int slot, long until) {
            long period = (long) slotSeconds * counts.length;
            long into = Math.floorMod(until, period) - (long) slot * slotSeconds;
            return Math.floorDiv(until, period) * slotSeconds + Math.max(0, Math.min(slotSeconds, into));
        }
    }
}
