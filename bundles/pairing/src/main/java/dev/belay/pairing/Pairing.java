package dev.belay.pairing;

import dev.belay.spi.ClusterView;
import dev.belay.spi.ClusterView.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A pairing while it is made. A node is its place in {@link ClusterView#nodes}; its partners are in no order. */
final class Pairing {
    static final int NOBODY = -1;

    private final List<Node> nodes;
    private final int copies;
    private final int[][] previous;
    private final int[][] partners;
    private final int[] load;

    /** Sorted by domain, so whichever shares the fewest domains with a node is at one end or the other. */
    private final int[] lenders;

    /** How little a node wants a holder; zero or more. */
    @FunctionalInterface
    interface Cost {
        double of(int node, int holder);
    }

    Pairing(ClusterView cluster) {
        nodes = cluster.nodes();
        copies = Math.min(cluster.copies(), nodes.size());
        Map<String, Integer> places = new HashMap<>(2 * size());
        String[] domains = new String[size()];
        for (int node = 0; node < size(); node++) {
            places.put(node(node).name(), node);
            domains[node] = node(node).domain() + "/";
        }
        previous = new int[size()][];
        partners = new int[size()][];
        load = new int[size()];
        for (int node = 0; node < size(); node++) {
            partners[node] = new int[0];
            previous[node] = partners[node];
            for (String name : cluster.previous().getOrDefault(node(node).name(), List.of())) {
                Integer place = places.get(name);
                previous[node] = place == null ? previous[node] : plus(previous[node], place);
            }
        }
        lenders = sorted(node -> node(node).budget() > 0, (a, b) -> domains[a].compareTo(domains[b]));
    }

    int size() {
        return nodes.size();
    }

    int copies() {
        return copies;
    }

    Node node(int node) {
        return nodes.get(node);
    }

    int[] sorted(IntPredicate which, Comparator<Integer> order) {
        return IntStream.range(0, size())
                .filter(which)
                .boxed()
                .sorted(order)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    int[] previous(int node) {
        return previous[node];
    }

    boolean had(int node, int holder) {
        return contains(previous[node], holder);
    }

    int[] partners(int node) {
        return partners[node];
    }

    boolean has(int node, int holder) {
        return contains(partners[node], holder);
    }

    boolean lacksPartner(int node) {
        return partners[node].length < copies;
    }

    /** Whether the node lacks a partner, and no holder that it lacks shares fewer domains with it than this one. */
    boolean mayAdd(int node, int holder) {
        if (!lacksPartner(node) || !isNew(node, holder)) {
            return false;
        }
        int shared = shared(node, holder);
        return shared == 0 || shared <= Math.min(outermost(node, 0, 1), outermost(node, lenders.length - 1, -1));
    }

    /** Whether {@code holder} is as far from the node as its present partner. */
    boolean mayReplace(int node, int present, int holder) {
        return isNew(node, holder) && shared(node, holder) <= shared(node, present);
    }

    void add(int node, int holder) {
        partners[node] = plus(partners[node], holder);
        load[holder]++;
    }

    void replace(int node, int present, int holder) {
        partners[node] = Arrays.stream(partners[node])
                .filter(partner -> partner != present)
                .toArray();
        load[present]--;
        add(node, holder);
    }

    /** Gives each node that lacks one a partner: one that it had, or else the least loaded, and of those the cheapest. */
    void addOneEach(IntPredicate hasRoom, Cost cost) {
        boolean[] served = new boolean[size()];
        for (int node = 0; node < size(); node++) {
            for (int holder : previous[node]) {
                if (!served[node] && mayAdd(node, holder)) {
                    add(node, holder);
                    served[node] = true;
                }
            }
        }
        for (int node = 0; node < size(); node++) {
            int best = served[node] || !lacksPartner(node) ? NOBODY : choose(node, hasRoom, cost);
            if (best != NOBODY) {
                add(node, best);
            }
        }
    }

    /** Moves nodes off a holder that has two more than another as far away. Mutual partners stay if asked to. */
    void balance(IntPredicate hasRoom, Cost cost, boolean keepMutual) {
        boolean moved = true;
        while (moved) {
            moved = false;
            int most = Arrays.stream(load).max().orElse(0);
            for (int holder : lenders) {
                moved |= load[holder] + 2 <= most && hasRoom.test(holder) && takeOne(holder, cost, keepMutual);
            }
        }
    }

    /** Each node's partners, the farthest first. */
    Map<String, List<String>> result() {
        Map<String, List<String>> result = new HashMap<>(2 * size());
        for (int node = 0; node < size(); node++) {
            Node owner = node(node);
            List<Node> holders = new ArrayList<>(partners[node].length);
            for (int holder : partners[node]) {
                holders.add(node(holder));
            }
            if (holders.size() == 1) {
                result.put(owner.name(), List.of(holders.get(0).name()));
            } else if (!holders.isEmpty()) {
                holders.sort(Comparator.comparingInt(owner::sharedDomains).thenComparing(Node::name));
                result.put(owner.name(), holders.stream().map(Node::name).toList());
            }
        }
        return result;
    }

    private int choose(int node, IntPredicate hasRoom, Cost cost) {
        int best = NOBODY;
        long bestRank = Long.MAX_VALUE;
        for (int holder : lenders) {
            long rank = load[holder] + (hasRoom.test(holder) ? 0 : (long) Integer.MAX_VALUE);
            if ((rank < bestRank || (rank == bestRank && cost.of(node, holder) < cost.of(node, best)))
                    && mayAdd(node, holder)) {
                best = holder;
                bestRank = rank;
            }
        }
        return best;
    }

    private boolean takeOne(int holder, Cost cost, boolean keepMutual) {
        int best = NOBODY;
        int from = NOBODY;
        for (int node = 0; node < size(); node++) {
            for (int present : partners[node]) {
                if (load[present] >= load[holder] + 2
                        && !(keepMutual && has(present, node))
                        && mayReplace(node, present, holder)
                        && (best == NOBODY || cost.of(node, holder) < cost.of(best, holder))) {
                    best = node;
                    from = present;
                }
            }
        }
        if (best != NOBODY) {
            replace(best, from, holder);
        }
        return best != NOBODY;
    }

    private int outermost(int node, int start, int step) {
        for (int i = start; i >= 0 && i < lenders.length; i += step) {
            if (isNew(node, lenders[i])) {
                return shared(node, lenders[i]);
            }
        }
        return Integer.MAX_VALUE;
    }

    private boolean isNew(int node, int holder) {
        return !has(node, holder) && node(holder).canHold(node(node));
    }

    private int shared(int a, int b) {
        return node(a).sharedDomains(node(b));
    }

    private static boolean contains(int[] nodes, int node) {
        for (int each : nodes) {
            if (each == node) {
                return true;
            }
        }
        return false;
    }

    private static int[] plus(int[] nodes, int node) {
        int[] longer = Arrays.copyOf(nodes, nodes.length + 1);
        longer[nodes.length] = node;
        return longer;
    }
}
