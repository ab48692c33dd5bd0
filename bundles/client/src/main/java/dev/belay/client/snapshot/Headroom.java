package dev.belay.client.snapshot;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How much more direct memory the process can take without being refused or killed. */
public final class Headroom {
    private static final long SLACK = 64L << 20;

    private final Path root;

    /** {@code root} is where {@code proc} and {@code sys} are. */
    public Headroom(Path root) {
        this.root = root;
    }

    public long bytes() {
        Runtime jvm = Runtime.getRuntime();
        long heapMayGrow = jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
        long machine = 1024 * numbers(root.resolve("proc/meminfo")).getOrDefault("MemAvailable:", Long.MAX_VALUE >> 10);
        return Math.min(direct(), Math.min(machine, cgroup() - heapMayGrow) - SLACK);
    }

    /** What the tightest of the process's cgroups has left. File caches do not count, since the kernel drops them. */
    long cgroup() {
        long left = Long.MAX_VALUE;
        for (String line : lines(root.resolve("proc/self/cgroup"))) {
            String[] fields = line.split(":", 3);
            boolean unified = fields[1].isEmpty();
            if (unified || List.of(fields[1].split(",", -1)).contains("memory")) {
                Path top = root.resolve(unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
                for (Path group = top.resolve(fields[2].substring(1)).normalize();
                        group != null && group.startsWith(top);
                        group = group.getParent()) {
                    left = Math.min(left, left(group));
                }
            }
        }
        return left;
    }

    private static long left(Path group) {
        Map<String, Long> stat = numbers(group.resolve("memory.stat"));
        long used = Stream.of("anon", "shmem", "total_rss", "total_shmem")
                .mapToLong(name -> stat.getOrDefault(name, 0L))
                .sum();
        return Stream.of("memory.max", "memory.high", "memory.limit_in_bytes")
                .flatMap(file -> lines(group.resolve(file)).stream())
                .filter(limit -> limit.matches("\\d{1,18}"))
                .mapToLong(limit -> Long.parseLong(limit) - used)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private static long direct() {
        long option = Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("MaxDirectMemorySize")
                .getValue());
        long limit = option > 0 ? option : Runtime.getRuntime().maxMemory();
        long used = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
        return limit - used - Math.min(SLACK, limit / 4);
    }

    private static Map<String, Long> numbers(Path file) {
        Map<String, Long> numbers = new HashMap<>();
        for (String line : lines(file)) {
            String[] words = line.split(" +", -1);
            if (words.length > 1 && words[1].matches("\\d{1,18}")) {
                numbers.put(words[0], Long.parseLong(words[1]));
            }
        }
        return numbers;
    }

    /** A file that this system lacks sets no limit. */
    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
