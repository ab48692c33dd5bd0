package dev.belay.pairing;

import dev.belay.pairing.Pairing.Cost;
import java.util.Comparator;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;

/**
 * Makes nodes hold each other's checkpoints, which leaves half as many fatal pairs as a ring. Pairs that exist are
 * kept, single nodes are matched among themselves, and whoever is left over borrows from the least loaded holder.
 */
final class Matching {
    /** A single node weighs this many others, so that matching a large cluster takes linear time. */
    private static final int CANDIDATES = 256;

    private final Pairing pairing;
    private final IntPredicate hasRoom;
    private final Cost cost;

    /** The cost is the same both ways. */
    Matching(Pairing pairing, IntPredicate hasRoom, Cost cost) {
        this.pairing = pairing;
        this.hasRoom = hasRoom;
        this.cost = cost;
    }

    /**
     * Single nodes choose in this order, and look at the others from its far end or from their own place.
     *
     * @param improve may rearrange the pairs, and says whether it did
     */
    void match(Comparator<Integer> order, boolean fromFarEnd, BooleanSupplier improve) {
        for (int copy = 0; copy < pairing.copies(); copy++) {
            keepPairs();
            do {
                matchSingles(
                        pairing.sorted(
                                node -> pairing.lacksPartner(node)
                                        && pairing.node(node).budget() > 0
                                        && hasRoom.test(node),
                                order),
                        fromFarEnd);
            } while (improve.getAsBoolean());
            pairing.addOneEach(hasRoom, cost);
        }
        pairing.balance(hasRoom, cost, true);
    }

    private void keepPairs() {
        for (int node = 0; node < pairing.size(); node++) {
            for (int other : pairing.previous(node)) {
                if (pairing.had(/* node= */ other, /* holder= */ node) && mayJoin(node, other)) {
                    join(node, other);
                }
            }
        }
    }

    private void matchSingles(int[] singles, boolean fromFarEnd) {
        for (int i = 0; i < singles.length; i++) {
            int node = singles[i];
            boolean found = true;
            while (found && pairing.lacksPartner(node)) {
                int best = Pairing.NOBODY;
                double bestCost = Double.POSITIVE_INFINITY;
                int weighed = 0;
                for (int step = 1; i + step < singles.length && weighed < CANDIDATES; step++) {
                    int other = singles[fromFarEnd ? singles.length - step : i + step];
                    if (mayJoin(other, node)) {
                        weighed++;
                        double otherCost = cost.of(node, other);
                        best = otherCost < bestCost ? other : best;
                        bestCost = Math.min(bestCost, otherCost);
                    }
                }
                found = best != Pairing.NOBODY;
                if (found) {
                    join(node, best);
                }
            }
        }
    }

    private boolean mayJoin(int a, int b) {
        return pairing.mayAdd(a, b) && pairing.mayAdd(b, a);
    }

    private void join(int a, int b) {
        pairing.add(a, b);
        pairing.add(b, a);
    }
}
