package dev.belay.replay.trace;

import dev.belay.spi.Durations;
import java.text.Normalizer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which column means what. Case, spaces, punctuation and a unit in a column's name do not matter. */
final class Columns {
    private static final Pattern UNIT = Pattern.compile(
            "(?i)[\\s_(\\[-](?:in[ _])?(ms|millis\\w*|s|sec\\w*|min|mins|minutes?|h|hrs?|hours?|d|days?)[)\\]]?$");
    private static final Pattern REMARK = Pattern.compile("(?i)\\([^)]{0,40}\\)|\\[[^]]{0,40}]|[\\s_]utc$");
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");
    private static final List<String> LANL_CAUSES =
            List.of("facilities", "hardware", "humanerror", "network", "undetermined", "software");

    private final List<String> header;
    private final List<String> keys;
    private final Map<Role, List<Integer>> roles = new EnumMap<>(Role.class);

    Columns(List<String> header, TraceOptions options) {
        this.header = header;
        keys = keys(header);
        options.columns()
                .forEach((role, names) -> roles.put(
                        role(role),
                        parts(names).stream()
                                .map(name -> named(name, "--columns"))
                                .toList()));
        if (lanl()) {
            roles.putIfAbsent(Role.SYSTEM, List.of(keys.indexOf("system")));
            roles.putIfAbsent(
                    Role.CAUSE,
                    LANL_CAUSES.stream()
                            .map(keys::indexOf)
                            .filter(column -> column >= 0)
                            .toList());
        }
        for (Role role : Role.values()) {
            if (!roles.containsKey(role)) {
                roles.put(role, guess(role));
            }
        }
    }

    /** Whether this row, as a header, names a node and a start. */
    static boolean suffice(List<String> header, TraceOptions options) {
        List<String> keys = keys(header);
        return Stream.of(Role.NODE, Role.START).allMatch(role -> {
            String given = options.columns().get(role.toString());
            return given == null
                    ? !role.find(keys).isEmpty()
                    : !given.matches("[\\d+]+")
                            && (keys.contains(key(given)) || keys.contains(key(given.split("\\+", -1)[0])));
        });
    }

    static long known(List<String> header) {
        List<String> keys = keys(header);
        return Stream.of(Role.values())
                .filter(role -> !role.find(keys).isEmpty())
                .count();
    }

    /** The layout of Los Alamos's LA-UR-05-7318, in which each system numbers its own nodes. */
    boolean lanl() {
        return keys.containsAll(List.of("system", "nodenum", "probstarted"));
    }

    /** The layout of the InfiniteHBD trace, whose times are in days. */
    boolean infiniteHbd() {
        return keys.containsAll(List.of("nodeid", "eventtime", "eventtype", "faulttypelevel"));
    }

    List<Integer> of(Role role) {
        return roles.getOrDefault(role, List.of());
    }

    /** The role's value in this row; several columns are joined. */
    String value(Role role, Sheet.Row row) {
        return of(role).stream()
                .map(row::value)
                .filter(value -> !value.isEmpty())
                .collect(Collectors.joining(role == Role.CAUSE ? ": " : " "));
    }

    String name(Role role) {
        return of(role).stream().map(header::get).map(Sheet::quote).collect(Collectors.joining("+"));
    }

    /** The column with this key, or -1. */
    int optional(String key) {
        return keys.indexOf(key);
    }

    /** The unit that the role's column gives in its name, as {@code start (days)} does. */
    Optional<Duration> unit(Role role) {
        return of(role).stream()
                .map(column -> UNIT.matcher(Normalizer.normalize(header.get(column), Normalizer.Form.NFKC)))
                .filter(Matcher::find)
                .findFirst()
                .map(found -> {
                    String unit = found.group(1).toLowerCase(Locale.ROOT);
                    return Durations.parse(
                            unit.equals("ms") || unit.startsWith("milli") ? "1ms" : "1" + unit.charAt(0));
                });
    }

    /** The column that the user named, or numbered, in {@code option}. */
    int named(String name, String option) {
        int column = header.contains(name) ? header.indexOf(name) : key(name).isEmpty() ? -1 : keys.indexOf(key(name));
        if (column < 0 && name.matches("[1-9]\\d{0,3}")) {
            column = Integer.parseInt(name) - 1;
        }
        if (column < 0 || column >= header.size()) {
            throw new IllegalArgumentException(
                    option + " names the column " + Sheet.quote(name) + ", but " + listing());
        }
        return column;
    }

    private List<String> parts(String names) {
        return header.contains(names) ? List.of(names) : List.of(names.split("\\+", -1));
    }

    private List<Integer> guess(Role role) {
        List<Integer> found = role.find(keys).stream()
                .filter(column -> roles.values().stream().noneMatch(taken -> taken.contains(column)))
                .toList();
        if (role == Role.CAUSE && found.isEmpty()) {
            return nestedCause();
        }
        if (role == Role.CAUSE || role == Role.EVENT) {
            return found.stream().limit(1).toList();
        }
        List<Integer> dateAndTime = dateAndTime(found);
        if (!dateAndTime.isEmpty()) {
            return dateAndTime;
        }
        if (found.size() > 1) {
            throw new IllegalArgumentException("both " + Sheet.quote(header.get(found.get(0))) + " (column "
                    + (found.get(0) + 1) + ") and " + Sheet.quote(header.get(found.get(1))) + " (column "
                    + (found.get(1) + 1) + ") could be the " + role + "; choose with --columns " + role + "=COLUMN");
        }
        if (found.isEmpty() && (role == Role.NODE || role == Role.START)) {
            throw new IllegalArgumentException("no column is named '" + role + "': " + listing()
                    + "; say which it is with --columns " + role + "=COLUMN");
        }
        return found;
    }

    private List<Integer> dateAndTime(List<Integer> found) {
        for (int column : found) {
            String key = keys.get(column);
            int time = key.endsWith("date") ? keys.indexOf(key.replace("date", "time")) : -1;
            if (time >= 0) {
                return List.of(column, time);
            }
        }
        return List.of();
    }

    /** The fields of a cause that is a JSON object, in an order that does not depend on the file's. */
    private List<Integer> nestedCause() {
        List<String> order = List.of("faulttypedesc", "faulttypeclass", "faulttypelevel");
        List<String> outer = keys(header.stream()
                .map(name -> name.substring(0, Math.max(0, name.indexOf('.'))))
                .toList());
        return Role.CAUSE.find(outer).stream()
                .sorted(Comparator.comparing((Integer column) -> -order.indexOf(keys.get(column)))
                        .thenComparing(keys::get))
                .toList();
    }

    private String listing() {
        return !header.isEmpty() && header.get(0).equals("1")
                ? "the file has no header, so its columns are numbered 1 to " + header.size()
                : "the columns are "
                        + header.stream().limit(40).map(Sheet::quote).collect(Collectors.joining(", "));
    }

    private static Role role(String name) {
        return Stream.of(Role.values())
                .filter(role -> role.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "--columns takes " + Arrays.toString(Role.values()) + ", not " + Sheet.quote(name)));
    }

    private static List<String> keys(List<String> header) {
        return header.stream().map(Columns::key).toList();
    }

    private static String key(String name) {
        String bare = REMARK.matcher(UNIT.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                        .replaceFirst(""))
                .replaceAll("");
        return PUNCTUATION.matcher(bare).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
