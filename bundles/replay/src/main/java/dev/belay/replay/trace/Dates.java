package dev.belay.replay.trace;

import dev.belay.replay.trace.TraceOptions.DateOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Dates as people spell them: three parts in some order, with an optional time of day and zone. */
final class Dates {
    private static final String ZONE = "z|(?:utc|gmt)?[+-]\\d{1,2}(?::?\\d\\d)?|utc|gmt";
    private static final Pattern COMPACT =
            Pattern.compile("(?i)^((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:[t _-]?(\\d\\d)(\\d\\d)(\\d\\d)?)?(?![\\d.,])");
    private static final Pattern TIME = Pattern.compile(
            "(?i)(?:(?<=\\d)[t_:]|\\bat |(?<![\\d:]))(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?(?![\\d:])"
                    + "(?: ?([ap])\\.?m\\b\\.?)?(?: ?(" + ZONE
                    + ")(?![\\w:]))?(?: utc)?(?: ?\\[?([a-z]+/[a-z_/-]+)]?)?");
    private static final Pattern WEEKDAY = Pattern.compile("(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? ");
    private static final Pattern PARTS = Pattern.compile(
            "(?i)(\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\\d{1,4})[., ]*");

    private Dates() {}

    static boolean isDate(String text) {
        return Stream.of(DateOrder.values())
                .anyMatch(order -> parse(text, order, ZoneOffset.UTC).isPresent());
    }

    /** The {@code order} matters only where neither a month's name nor a leading year of four digits settles it. */
    static Optional<Instant> parse(String text, DateOrder order, ZoneId zone) {
        if (text.length() > 80) {
            return Optional.empty();
        }
        String rest = COMPACT.matcher(WEEKDAY.matcher(text).replaceFirst(""))
                .replaceFirst(compact -> "$1-$2-$3" + (compact.group(4) == null ? "" : " $4:$5")
                        + (compact.group(6) == null ? "" : ":$6"));
        Matcher time = TIME.matcher(rest);
        boolean timed = time.find();
        Matcher parts = PARTS.matcher(
                timed ? (rest.substring(0, time.start()) + " " + rest.substring(time.end())).strip() : rest);
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            LocalDate date = date(parts.group(1), parts.group(2), parts.group(3), order);
            return Optional.of((timed ? at(date, time, zone) : date.atStartOfDay(zone)).toInstant());
        } catch (DateTimeException | NumberFormatException notADate) {
            return Optional.empty();
        }
    }

    private static LocalDate date(String first, String second, String third, DateOrder order) {
        if (Character.isLetter(first.charAt(0))) {
            return date(third, first, second);
        }
        if (first.length() == 4 || (order == DateOrder.YMD && third.length() <= 2)) {
            return date(first, second, third);
        }
        return order == DateOrder.DMY || Character.isLetter(second.charAt(0))
                ? date(third, second, first)
                : order == DateOrder.MDY ? date(third, first, second) : date(first, second, third);
    }

    private static LocalDate date(String year, String month, String day) {
        int number = Integer.parseInt(year);
        if ((year.length() != 2 && year.length() != 4) || day.length() > 2) {
            throw new DateTimeException(year);
        }
        int named = Character.isDigit(month.charAt(0))
                ? 0
                : Stream.of(Month.values())
                        .filter(each -> each.name().regionMatches(true, 0, month, 0, month.length()))
                        .mapToInt(Month::getValue)
                        .findFirst()
                        .orElse(0);
        return LocalDate.of(
                year.length() == 4 ? number : number + (number < 70 ? 2000 : 1900),
                named > 0 ? named : Integer.parseInt(month),
                Integer.parseInt(day));
    }

    private static ZonedDateTime at(LocalDate date, Matcher time, ZoneId fallback) {
        int hour = Integer.parseInt(time.group(1));
        if (time.group(5) != null) {
            if (hour > 12) {
                throw new DateTimeException(time.group());
            }
            hour = hour % 12 + (time.group(5).equalsIgnoreCase("p") ? 12 : 0);
        }
        int nanos = time.group(4) == null ? 0 : Integer.parseInt((time.group(4) + "00000000").substring(0, 9));
        LocalTime clock = LocalTime.of(
                hour,
                Integer.parseInt(time.group(2)),
                time.group(3) == null ? 0 : Integer.parseInt(time.group(3)),
                nanos);
        ZoneId zone = time.group(6) != null
                ? ZoneId.of(time.group(6).toUpperCase(Locale.ROOT))
                : time.group(7) != null ? ZoneId.of(time.group(7)) : fallback;
        return ZonedDateTime.of(date, clock, zone);
    }
}
