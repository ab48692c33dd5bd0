package dev.belay.spi;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A {@link ClusterView} made of plain values, for nodes, replay and tests. Components are added over time. */
public record ClusterFacts(
        Parameters parameters, List<ClusterView.Node> nodes, int copies, Map<String, List<String>> previous)
        implements ClusterView {
    /** Puts the nodes in order. */
    public ClusterFacts {
        nodes = nodes.stream()
                .sorted((a, b) -> compareNames(a.name(), b.name()))
                .toList();
        previous = Collections.unmodifiableMap(previous);
    }

    /** A copy of a policy's answer in the JDK's own classes. Throws {@link IllegalArgumentException} if it breaks a rule. */
    public Map<String, List<String>> checked(Map<String, List<String>> answer) {
        Map<String, Node> byName = new HashMap<>(2 * nodes.size());
        nodes.forEach(node -> byName.put(node.name(), node));
        Map<String, List<String>> copy = new HashMap<>(2 * nodes.size());
        answer.forEach((name, chosen) -> {
            List<String> partners = List.copyOf(chosen);
            Node node = byName.get(name);
            if (node == null
                    || partners.size() > copies
                    || (partners.size() > 1 && Set.copyOf(partners).size() < partners.size())) {
                throw new IllegalArgumentException("it gave '" + name + "' the partners " + partners
                        + ", but a node must be up and have at most " + copies + ", all different");
            }
            for (String partner : partners) {
                Node holder = byName.get(partner);
                if (holder == null || !holder.canHold(node)) {
                    throw new IllegalArgumentException("it gave '" + name + "' the partner '" + partner
                            + "', which is down, lends no memory or is in the same domain");
                }
            }
            if (!partners.isEmpty()) {
                copy.put(name, partners);
            }
        });
        return Collections.unmodifiableMap(copy);
    }

    /** Where the names first differ, the longer run of digits is the higher. */
    private static int compareNames(String a, String b) {
        int at = 0;
        while (at < a.length() && at < b.length() && a.charAt(at) == b.charAt(at)) {
            at++;
        }
        int byLength = Integer.compare(digitsFrom(a, at), digitsFrom(b, at));
        return byLength != 0 ? byLength : a.compareTo(b);
    }

    private static int digitsFrom(String name, int start) {
        int end = start;
        while (end < name.length() && Character.isDigit(name.charAt(end))) {
            end++;
        }
        return end - start;
    }
}
