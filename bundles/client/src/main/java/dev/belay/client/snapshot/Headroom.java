package dev.belay.client.snapshot;

import dev.belay.runtime.Machine;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/** How much more direct memory the process can take without being refused or killed. */
public final class Headroom {
    private static final long SLACK = 64L << 20;

    private Headroom() {}

    public static long bytes() {
        Runtime jvm = Runtime.getRuntime();
        Machine machine = new Machine(Path.of("/"));
        long heapMayGrow = jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
        return Math.min(direct(), Math.min(machine.headroom(), machine.cgroupHeadroom() - heapMayGrow));
    }

    private static long direct() {
        long limit = Machine.directLimit();
        long used = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
        return limit - used - Math.min(SLACK, limit / 4);
    }
}
