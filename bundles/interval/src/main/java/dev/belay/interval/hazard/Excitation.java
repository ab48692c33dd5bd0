package dev.belay.interval.hazard;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A self-exciting (Hawkes) process, as a weighted mean of simple forecasts. Each is a factor on the long-run rate and
 * averages 1: the constant 1; the fleet's pace of faults over the last hours, days and weeks; the time of the week; and
 * the node's own pace over the last hours, days, weeks and year. Time that nobody watched counts as average, which is
 * also the prior for a new node.
 *
 * <p>The weights are those under which the recent faults were likeliest, each forecast from the faults before it.
 * Where faults are independent, the constant takes nearly all the weight.
 */
final class Excitation {
    private static final double HOUR = 3600;
    private static final double DAY = 24 * HOUR;
    private static final double[] FLEET_SPANS = {HOUR, 8 * HOUR, 3 * DAY, 30 * DAY};
    private static final double[] OWN_SPANS = {6 * HOUR, 3 * DAY, 30 * DAY, 365 * DAY};

    /** The forecasts' places: the constant is 0. */
    private static final int CALENDAR = 1;

    private static final int FLEET = 2;
    private static final int OWN = FLEET + FLEET_SPANS.length;
    private static final int FORECASTS = OWN + OWN_SPANS.length;

    /** The weights before there is evidence, as a count of faults for each forecast. */
    private static final double[] PRIOR = {6, 0.25, 0.25, 0.25, 0.25, 1, 0.5, 0.5, 0.5, 0.5};

    private static final int EVIDENCE = 1000;
    private static final int OWN_FAULTS = 100;
    private static final int ROUNDS = 12;

    private final Stops stops;
    private final double mean;
    private final double[] present = new double[OWN];
    private final double[] weights;
    private final double unwatched;
    private final double began;

    /** The {@code mean} is one node's long-run rate. */
    Excitation(Stops stops, double mean) {
        this.stops = stops;
        this.mean = mean;
        unwatched = stops.unwatched();
        began = stops.began();
        weights = Mixture.weights(forecasts(stops.incidents(EVIDENCE)), PRIOR, ROUNDS);
    }

    /** The part of the factor that all nodes share now. */
    double common() {
        return IntStream.range(0, OWN).mapToDouble(k -> weights[k] * present[k]).sum();
    }

    /** What {@link #common} is on average. */
    double usualCommon() {
        return Arrays.stream(weights, 0, OWN).sum();
    }

    /** The part of the factor that comes from this node's own history. */
    double own(int node) {
        double factor = 0;
        for (int k = 0; k < OWN_SPANS.length; k++) {
            double span = OWN_SPANS[k];
            double unseen = 1 - fade(unwatched, span) + fade(unwatched + stops.watched(node), span);
            factor += weights[OWN + k] * (unseen + ownPace(node, stops.first(node + 1), 0, span));
        }
        return factor;
    }

    /** What each forecast said just before each incident; leaves the fleet's forecasts for now in {@code present}. */
    private double[][] forecasts(int[] incidents) {
        double previous = incidents.length < EVIDENCE ? began : stops.start(incidents[0]);
        // The fleet's incidents per second, with one more at the long-run rate so that a short history is no guide.
        double pace =
                (incidents.length + 1) / (Math.max(0, -previous - unwatched) + 1 / (mean * Math.max(1, stops.nodes())));
        Arrays.fill(present, 1);
        Week week = new Week(stops.now() + (long) previous);
        double[][] rows = new double[incidents.length][];
        for (int i = 0; i < incidents.length; i++) {
            int stop = incidents[i];
            double time = stops.start(stop);
            decay(time - previous);
            present[CALENDAR] = week.factor(stops.epochSecond(stop)) * present[OWN - 1];
            rows[i] = Arrays.copyOf(present, FORECASTS);
            for (int k = 0; k < OWN_SPANS.length; k++) {
                rows[i][OWN + k] =
                        fade(time - began, OWN_SPANS[k]) + ownPace(stops.node(stop), stop, time, OWN_SPANS[k]);
            }
            for (int k = 0; k < FLEET_SPANS.length; k++) {
                present[FLEET + k] += 1 / (FLEET_SPANS[k] * pace);
            }
            week.add(stops.epochSecond(stop));
            previous = time;
        }
        if (incidents.length > 0) {
            decay(-previous);
            for (int k = 0; k < FLEET_SPANS.length; k++) {
                present[FLEET + k] += 1 - fade(unwatched, FLEET_SPANS[k]);
            }
            present[CALENDAR] = week.factor(stops.now()) * present[OWN - 1];
        }
        return rows;
    }

    private void decay(double seconds) {
        for (int k = 0; k < FLEET_SPANS.length; k++) {
            present[FLEET + k] *= fade(seconds, FLEET_SPANS[k]);
        }
    }

    /** From the node's stops before {@code end}. A fault's effect runs from its repair, when the node is used again. */
    private double ownPace(int node, int end, double time, double span) {
        double sum = 0;
        int from = Math.max(stops.first(node), end - OWN_FAULTS);
        for (int stop = from; stop < end; stop++) {
            sum += stops.repair(stop) <= time ? fade(time - stops.repair(stop), span) : 0;
        }
        return sum / (span * mean);
    }

    private static double fade(double seconds, double span) {
        return seconds > 15 * span ? 0 : Math.exp(-seconds / span);
    }
}
