package dev.belay.runtime;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How much memory this process can have: the least that the machine and each cgroup above it allow. */
public final class Machine {
    /** A sixteenth of each limit is never taken. */
    private static final int FLOOR_DIVISOR = 16;

    private static final Cgroups V1 = new Cgroups(
            "[0-9]+:[^:]*\\bmemory\\b[^:]*:/(.*)",
            "sys/fs/cgroup/memory",
            "memory.limit_in_bytes",
            "memory.usage_in_bytes",
            "total_");
    private static final Cgroups V2 = new Cgroups("0::/(.*)", "sys/fs/cgroup", "memory.max", "memory.current", "");

    private static final Cgroups V2_THROTTLED = new Cgroups(V2.line, V2.mount, "memory.high", V2.usage, V2.statPrefix);

    private final List<LongSupplier> headrooms = new ArrayList<>();
    private LongSupplier available = () -> Long.MAX_VALUE;
    private long total;

    /** One version of the cgroup files. */
    private record Cgroups(String line, String mount, String limit, String usage, String statPrefix) {}

    /** Reads {@code proc} and {@code sys} under {@code root}. Without them, only the machine's size is known. */
    public Machine(Path root) {
        Path meminfo = root.resolve("proc/meminfo");
        long size = 1024 * number(read(meminfo), "MemTotal:", 0);
        total = size > 0
                ? size
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize();
        if (size > 0) {
            available = () -> 1024 * number(read(meminfo), "MemAvailable:", size / 1024) - size / FLOOR_DIVISOR;
        }
        for (Cgroups version : List.of(V1, V2, V2_THROTTLED)) {
            Matcher own = Pattern.compile("(?m)^" + version.line + "$").matcher(read(root.resolve("proc/self/cgroup")));
            Path mount = root.resolve(version.mount);
            Path group = own.find() ? mount.resolve(own.group(1)) : null;
            while (group != null && group.startsWith(mount)) {
                watch(group, version);
                group = group.getParent();
            }
        }
    }

    public long total() {
        return total;
    }

    /** The bytes that can be taken before memory counts as short; negative if it does already. */
    public long headroom() {
        return Math.min(total, Math.min(available.getAsLong(), cgroupHeadroom()));
    }

    /** The same within the process's cgroups alone. */
    public long cgroupHeadroom() {
        return headrooms.stream().mapToLong(LongSupplier::getAsLong).min().orElse(Long.MAX_VALUE);
    }

    /** The JVM's limit on direct buffers, which is the heap's unless it is set. */
    public static long directLimit() {
        long limit;
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            limit = vm == null
                    ? 0
                    : Long.parseLong(vm.getVMOption("MaxDirectMemorySize").getValue());
        } catch (IllegalArgumentException notHotSpot) {
            limit = 0;
        }
        return limit > 0 ? limit : Runtime.getRuntime().maxMemory();
    }

    private void watch(Path group, Cgroups version) {
        long limit = number(read(group.resolve(version.limit)), "", Long.MAX_VALUE);
        if (limit == Long.MAX_VALUE) {
            return;
        }
        total = Math.min(total, limit);
        headrooms.add(() -> {
            // The page cache counts as used, but gives way.
            String stat = read(group.resolve("memory.stat"));
            long cache = number(stat, version.statPrefix + "inactive_file", 0)
                    + number(stat, version.statPrefix + "active_file", 0);
            return limit - limit / FLOOR_DIVISOR - number(read(group.resolve(version.usage)), "", 0) + cache;
        });
    }

    /** The number after {@code key} at the start of a line. "No limit" is a word, or has 19 digits. */
    private static long number(String text, String key, long otherwise) {
        Matcher line = Pattern.compile("(?m)^" + key + " *(\\d{1,18})\\b").matcher(text);
        return line.find() ? Long.parseLong(line.group(1)) : otherwise;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            return "";
        }
    }
}
