package dev.belay.replay.trace;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Delimited text. The header is the first line that names the columns we need, and it decides the separator. */
final class CsvSheet {
    private static final int HEADER_LINES = 100;
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|', ' ');
    private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
    private static final Pattern RULE = Pattern.compile("[-=+:| ]*");

    /** A place where the table may start, and its first row if split at this separator. */
    private record Start(int offset, int line, char separator, List<String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    private CsvSheet() {}

    static Sheet parse(String text, TraceOptions options) {
        List<Start> starts = starts(text);
        Comparator<Start> widest = Comparator.comparing((Start start) -> start.separator() != ' ' && start.filled() > 1)
                .thenComparing(Start::filled);
        // A title such as "Node, date and cause of faults" can pass for a header, but it names fewer columns than one.
        Optional<Start> named = starts.stream()
                .filter(start -> Columns.suffice(start.cells(), options))
                .max(Comparator.comparing((Start start) -> start.separator() != ' ')
                        .thenComparing(start -> Columns.known(start.cells()))
                        .thenComparing(Start::filled));
        Start start = named.or(() -> starts.stream().max(widest))
                .orElseThrow(() ->
                        new IllegalArgumentException("it is empty; a trace needs columns for the node and the start"));
        List<Sheet.Row> rows = rows(text, start);
        if (named.isPresent()
                || start.cells().stream().noneMatch(cell -> Dates.isDate(cell) || Numbers.isNumber(cell))) {
            rows.removeIf(row -> row.cells().equals(start.cells()));
            return checked(new Sheet(start.cells(), rows), start);
        }
        if (start.cells().size() >= 3
                && Numbers.isNumber(start.cells().get(0))
                && start.cells().get(1).matches("(?i)add|remove")) {
            return checked(new Sheet(List.of("time (ms)", "event", "node"), rows), start);
        }
        int width = rows.stream().mapToInt(row -> row.cells().size()).max().orElse(0);
        return new Sheet(
                IntStream.rangeClosed(1, width).mapToObj(Integer::toString).toList(), rows);
    }

    private static List<Start> starts(String text) {
        List<Start> starts = new ArrayList<>();
        Matcher lineEnd = LINE_END.matcher(text);
        int offset = 0;
        for (int line = 1; line <= HEADER_LINES && offset < text.length(); line++) {
            String ahead = text.substring(offset, Math.min(text.length(), offset + 65_536));
            for (char separator : SEPARATORS) {
                List<String> cells = firstRow(ahead, separator);
                if (!blank(cells)) {
                    starts.add(new Start(offset, line, separator, cells));
                }
            }
            offset = lineEnd.find() ? lineEnd.end() : text.length();
        }
        return starts;
    }

    private static List<String> firstRow(String text, char separator) {
        try (CSVParser parser = parser(text, separator)) {
            return parser.stream().findFirst().map(row -> cells(row, separator)).orElse(List.of());
        } catch (IOException | UncheckedIOException notThisSeparator) {
            return List.of();
        }
    }

    private static List<Sheet.Row> rows(String text, Start start) {
        List<Sheet.Row> rows = new ArrayList<>();
        long line = start.line();
        try (CSVParser parser = parser(text.substring(start.offset()), start.separator())) {
            for (CSVRecord record : parser) {
                Sheet.checkSize(rows.size(), record.size());
                List<String> cells = cells(record, start.separator());
                if (!blank(cells) && (line == start.line() || !cells.get(0).matches("(?s)#(\\D.*)?"))) {
                    rows.add(new Sheet.Row(line, cells));
                }
                line = start.line() + parser.getCurrentLineNumber();
            }
        } catch (IOException | UncheckedIOException e) {
            throw new IllegalArgumentException(
                    "line " + line
                            + ": a quoted value is not closed, or has text after it; write a quote inside a value as two quotes",
                    e);
        }
        return rows;
    }

    /** A row that is wider than the header has had its values shifted into the wrong columns. */
    private static Sheet checked(Sheet sheet, Start start) {
        int width = sheet.header().size();
        for (Sheet.Row row : sheet.rows()) {
            if (row.cells().size() > width
                    && !blank(row.cells().subList(width, row.cells().size()))) {
                throw row.problem("it has " + row.cells().size() + " values for " + width + " columns, ending in "
                        + Sheet.quote(row.get(row.cells().size() - 1)) + "; put quotes around a value that contains '"
                        + start.separator() + "'");
            }
        }
        return sheet;
    }

    private static CSVParser parser(String text, char separator) throws IOException {
        return CSVParser.parse(
                text,
                CSVFormat.DEFAULT
                        .builder()
                        .setDelimiter(separator)
                        .setIgnoreEmptyLines(false)
                        .setIgnoreSurroundingSpaces(separator != ' ')
                        .get());
    }

    private static List<String> cells(CSVRecord record, char separator) {
        return record.stream()
                .filter(cell -> separator != ' ' || !cell.isEmpty())
                .map(Sheet::clean)
                .toList();
    }

    private static boolean blank(List<String> cells) {
        return cells.stream().allMatch(cell -> RULE.matcher(cell).matches());
    }
}
