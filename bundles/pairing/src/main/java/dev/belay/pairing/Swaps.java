package dev.belay.pairing;

import dev.belay.pairing.Pairing.Cost;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;

/** Lets each pair that is riskier than the average swap partners with another, if that lowers their risk by enough. */
final class Swaps implements BooleanSupplier {
    /** Four partners move in a swap, so it must take this part off the risk of the two pairs. */
    private static final double WORTH_A_SWAP = 0.25;

    private final Pairing pairing;
    private final IntPredicate hasRoom;
    private final Cost cost;
    private final Cost floor;

    /** {@code floor} is a quick figure that the cost is never below. */
    Swaps(Pairing pairing, IntPredicate hasRoom, Cost cost, Cost floor) {
        this.pairing = pairing;
        this.hasRoom = hasRoom;
        this.cost = cost;
        this.floor = floor;
    }

    /** Whether any swap was made. */
    @Override
    public boolean getAsBoolean() {
        List<Pair> pairs = new ArrayList<>();
        int safest = 0;
        for (int node = 0; node < pairing.size(); node++) {
            safest = floor.of(node, node) < floor.of(safest, safest) ? node : safest;
            for (int other : pairing.partners(node)) {
                if (node < other
                        && pairing.has(/* node= */ other, /* holder= */ node)
                        && hasRoom.test(node)
                        && hasRoom.test(other)) {
                    pairs.add(pair(node, other));
                }
            }
        }
        boolean swapped = false;
        double mean = pairs.stream().mapToDouble(Pair::risk).average().orElse(0);
        for (int i = 0; i < pairs.size(); i++) {
            swapped |= pairs.get(i).risk >= mean && mayGain(pairs.get(i), safest) && swap(pairs, i);
        }
        return swapped;
    }

    private record Pair(int a, int b, double risk) {}

    private Pair pair(int a, int b) {
        return new Pair(a, b, cost.of(a, b));
    }

    /** Whether a swap with two nodes like the safest would be worth it. This spares most pairs the search. */
    private boolean mayGain(Pair pair, int safest) {
        return floor.of(pair.a, safest) + floor.of(pair.b, safest)
                < (1 - WORTH_A_SWAP) * (pair.risk + floor.of(safest, safest));
    }

    /** Makes the swap that gains the most for one pair, if any is worth it. */
    private boolean swap(List<Pair> pairs, int index) {
        Pair one = pairs.get(index);
        int best = Pairing.NOBODY;
        int bestForA = Pairing.NOBODY;
        int bestForB = Pairing.NOBODY;
        double bestGain = 0;
        for (int i = 0; i < 2 * pairs.size(); i++) {
            Pair other = pairs.get(i / 2);
            int forA = i % 2 == 0 ? other.a : other.b;
            int forB = i % 2 == 0 ? other.b : other.a;
            double before = one.risk + other.risk;
            double limit = before - Math.max(bestGain, WORTH_A_SWAP * before);
            if (floor.of(one.a, forA) + floor.of(one.b, forB) < limit && maySwap(one, forA, forB)) {
                double after = cost.of(one.a, forA) + cost.of(one.b, forB);
                if (after < limit) {
                    best = i / 2;
                    bestForA = forA;
                    bestForB = forB;
                    bestGain = before - after;
                }
            }
        }
        if (best == Pairing.NOBODY) {
            return false;
        }
        pairing.replace(one.a, one.b, bestForA);
        pairing.replace(bestForA, bestForB, one.a);
        pairing.replace(one.b, one.a, bestForB);
        pairing.replace(bestForB, bestForA, one.b);
        pairs.set(index, pair(one.a, bestForA));
        pairs.set(best, pair(one.b, bestForB));
        return true;
    }

    private boolean maySwap(Pair one, int forA, int forB) {
        return pairing.mayReplace(one.a, one.b, forA)
                && pairing.mayReplace(forA, forB, one.a)
                && pairing.mayReplace(one.b, one.a, forB)
                && pairing.mayReplace(forB, forA, one.b);
    }
}
