package dev.belay.runtime;

import dev.belay.spi.cluster.Ledger;
import java.util.regex.Pattern;

/** The checks that every {@link Ledger} makes of its arguments. Each throws {@link IllegalArgumentException}. */
public final class LedgerLimits {
    private static final Pattern TABLE = Pattern.compile("[a-z-]+");
    private static final Pattern KEY = Pattern.compile("[0-9a-f]{32}");

    private LedgerLimits() {}

    public static String table(String table) {
        return matching(TABLE, table);
    }

    /** The record's place as {@code TABLE/BUCKET/KEY}. The 256 buckets keep listings short. */
    public static String path(String table, String key) {
        return table(table) + "/" + matching(KEY, key).substring(0, 2) + "/" + key;
    }

    public static byte[] value(byte[] value) {
        if (value.length > Ledger.MAX_RECORD_BYTES) {
            throw new IllegalArgumentException(
                    "a record of " + value.length + " bytes is over the ledger's limit of " + Ledger.MAX_RECORD_BYTES);
        }
        return value;
    }

    private static String matching(Pattern form, String name) {
        if (!form.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not of the form " + form);
        }
        return name;
    }
}
