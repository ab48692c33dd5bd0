package dev.belay.replay.pairs;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names the nodes that a trace leaves out because they never failed. Their numbers decide who is whose neighbour. */
final class Numbering {
    private static final Pattern NUMBERED = Pattern.compile("(.*?)(\\d{1,9})");

    private Numbering() {}

    /**
     * The named nodes and as many others as make {@code size}. If all names are one stem and a number, the others take
     * the lowest gaps, then the numbers below, then those above.
     */
    static List<String> fill(List<String> named, int size) {
        List<Matcher> forms =
                named.stream().map(NUMBERED::matcher).filter(Matcher::matches).toList();
        boolean numbered = forms.size() == named.size()
                && forms.stream().map(form -> form.group(1)).distinct().count() == 1;
        Stream<String> others = IntStream.iterate(0, i -> i + 1).mapToObj(i -> "unnamed-" + i);
        if (numbered) {
            var numbers = forms.stream()
                    .mapToInt(form -> Integer.parseInt(form.group(2)))
                    .summaryStatistics();
            int width = forms.stream()
                    .mapToInt(form -> form.group(2).length())
                    .min()
                    .orElseThrow();
            boolean padded = forms.stream().anyMatch(form -> form.group(2).matches("0.+"));
            String format = padded ? "%s%0" + width + "d" : "%s%d";
            IntStream outside = IntStream.concat(
                    IntStream.iterate(numbers.getMin(), i -> i >= 0, i -> i - 1),
                    IntStream.iterate(numbers.getMax(), i -> i + 1));
            others = IntStream.concat(IntStream.range(numbers.getMin(), numbers.getMax()), outside)
                    .mapToObj(
                            i -> String.format(Locale.ROOT, format, forms.get(0).group(1), i));
        }
        return Stream.concat(named.stream(), others)
                .distinct()
                .limit(Math.max(size, named.size()))
                .toList();
    }
}
