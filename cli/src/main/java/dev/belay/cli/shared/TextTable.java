package dev.belay.cli.shared;

import dev.belay.api.Level;
import dev.belay.spi.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Columns for people to read. Cells may hold other users' text, so control characters never reach the terminal. */
public final class TextTable {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(String... headings) {
        rows.add(List.of(headings));
    }

    /** Adds a row. Durations, instants, enums, optionals and collections are spelled as everywhere else. */
    public TextTable row(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> CONTROL.matcher(text(cell)).replaceAll(" "))
                .map(text -> text.isEmpty() ? "-" : text)
                .toList());
        return this;
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> row.get(column)
                                + " ".repeat(widths[column] - row.get(column).length()))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    static String word(Enum<?> value) {
        return value instanceof Level ? value.name() : value.name().toLowerCase(Locale.ROOT);
    }

    private static String text(@Nullable Object cell) {
        if (cell instanceof Optional<?> optional) {
            return text(optional.orElse(null));
        } else if (cell instanceof Collection<?> items) {
            return items.stream().map(TextTable::text).collect(Collectors.joining(","));
        } else if (cell instanceof Duration duration) {
            return Durations.format(duration);
        } else if (cell instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        return cell instanceof Enum<?> value ? word(value) : Objects.toString(cell, "");
    }
}
