package dev.belay.client.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeadroomTest {
    @TempDir
    Path root;

    @Test
    void parentsLimitCountsAndFileCacheDoesNot() throws IOException {
        write("proc/self/cgroup", "0::/job/step\n");
        write("sys/fs/cgroup/job/step/memory.max", "max\n");
        write("sys/fs/cgroup/job/memory.max", "1000\n");
        write("sys/fs/cgroup/job/memory.stat", "anon 300\nfile 600\nshmem 50\n");
        assertThat(new Headroom(root).cgroup()).isEqualTo(650);
        assertThat(new Headroom(root).bytes()).isNegative();
    }

    @Test
    void readsTheFirstVersionOfCgroups() throws IOException {
        write("proc/self/cgroup", "4:memory:/job\n1:cpu:/\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000\n");
        write("sys/fs/cgroup/memory/job/memory.stat", "total_rss 400\n");
        assertThat(new Headroom(root).cgroup()).isEqualTo(600);
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }
}
