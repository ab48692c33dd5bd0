package dev.belay.hazelcast.partners;

import dev.belay.node.Pairs;
import dev.belay.spi.FaultModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * How often a node and all its partners are down at once. Nodes fail independently and stay down for the repair time.
 * That Belay makes lost copies again long before a repair is left out, and so are faults with a common cause.
 */
final class LossModel {
    private static final int SIMULATED_FAULTS = 400_000;
    private static final int WANTED_LOSSES = 1000;

    private final Map<String, Double> rates = new TreeMap<>();

    /** Nodes that hold each other's checkpoints are one set. */
    private final Set<Set<String>> fatal = new HashSet<>();

    LossModel(Map<String, List<String>> partners, FaultModel.Rates known) {
        partners.forEach((node, holders) -> {
            Set<String> set = new HashSet<>(holders);
            set.add(node);
            set.forEach(name -> rates.put(name, known.of(name)));
            fatal.add(set);
        });
    }

    /** Infinite if no node has a partner. A set is lost as often as it is repaired, which any of its nodes does. */
    double meanSeconds(double repairSeconds) {
        double losses = 0;
        for (Set<String> set : fatal) {
            double allDown =
                    set.stream().mapToDouble(node -> down(node, repairSeconds)).reduce(1, (a, b) -> a * b);
            losses += allDown * set.size() / repairSeconds;
        }
        return 1 / losses;
    }

    /** Some node must have a partner. */
    Pairs.Check check(double repairSeconds) {
        double repair = repairSeconds;
        for (int doubled = 0;
                doubled < 60 && meanSeconds(repair) * faultsPerSecond(repair) * WANTED_LOSSES > SIMULATED_FAULTS;
                doubled++) {
            repair *= 2;
        }
        return simulate(repair);
    }

    private record Change(double at, String node) {}

    private Pairs.Check simulate(double repair) {
        SplittableRandom random = new SplittableRandom(1);
        Map<String, List<Set<String>>> setsOf = new HashMap<>();
        fatal.forEach(set -> set.forEach(
                node -> setsOf.computeIfAbsent(node, key -> new ArrayList<>()).add(set)));
        PriorityQueue<Change> changes = new PriorityQueue<>(Comparator.comparingDouble(Change::at));
        rates.keySet().forEach(node -> changes.add(new Change(random.nextExponential() / rate(node), node)));
        Set<String> down = new HashSet<>();
        int losses = 0;
        double now = 0;
        for (int i = 0; i < 2 * SIMULATED_FAULTS; i++) {
            Change change = changes.remove();
            now = change.at;
            boolean repaired = down.remove(change.node);
            if (!repaired) {
                down.add(change.node);
                for (Set<String> set : setsOf.getOrDefault(change.node, List.of())) {
                    losses += down.containsAll(set) ? 1 : 0;
                }
            }
            changes.add(new Change(
                    now + random.nextExponential() * (repaired ? 1 / rate(change.node) : repair), change.node));
        }
        return new Pairs.Check(repair, meanSeconds(repair), now / Math.max(1, losses), losses);
    }

    private double faultsPerSecond(double repair) {
        return rates.keySet().stream()
                .mapToDouble(node -> down(node, repair) / repair)
                .sum();
    }

    /** The part of the time for which the node is down. */
    private double down(String node, double repair) {
        return rate(node) * repair / (1 + rate(node) * repair);
    }

    private double rate(String node) {
        return Objects.requireNonNull(rates.get(node));
    }
}
