package dev.belay.replay.trace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The rows that {@code --where} keeps. */
final class Selection {
    private static final Pattern RANGE = Pattern.compile("(-?\\d{1,15})\\.\\.(-?\\d{1,15})");
    private static final Pattern PLAIN = Pattern.compile("-?\\d{1,15}(\\.0*)?");

    private Selection() {}

    static List<Sheet.Row> of(List<Sheet.Row> rows, Columns columns, List<String> conditions) {
        Map<Integer, Predicate<Sheet.Row>> tests = new HashMap<>();
        for (String condition : conditions) {
            String[] sides = condition.split("=", 2);
            if (sides.length < 2) {
                throw new IllegalArgumentException(
                        "--where " + Sheet.quote(condition) + " is not of the form COLUMN=VALUE");
            }
            int column = columns.named(sides[0].strip(), "--where");
            Predicate<String> test = test(sides[1].strip());
            tests.merge(column, row -> test.test(row.get(column)), Predicate::or);
        }
        List<Sheet.Row> kept = rows.stream()
                .filter(tests.values().stream().reduce(row -> true, Predicate::and))
                .toList();
        if (kept.isEmpty() && !rows.isEmpty()) {
            String seen = tests.keySet().stream()
                    .flatMap(column ->
                            rows.stream().map(row -> row.get(column)).distinct().limit(8))
                    .map(Sheet::quote)
                    .collect(Collectors.joining(", "));
            throw new IllegalArgumentException(
                    "no row meets --where " + String.join(" --where ", conditions) + "; among the values are " + seen);
        }
        return kept;
    }

    private static Predicate<String> test(String wanted) {
        Matcher range = RANGE.matcher(PLAIN.matcher(wanted).matches() ? wanted + ".." + wanted : wanted);
        if (!range.matches()) {
            return wanted::equalsIgnoreCase;
        }
        double low = Double.parseDouble(range.group(1));
        double high = Double.parseDouble(range.group(2));
        return cell ->
                PLAIN.matcher(cell).matches() && Double.parseDouble(cell) >= low && Double.parseDouble(cell) <= high;
    }
}
