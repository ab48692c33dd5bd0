package dev.belay.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineTest {
    @ParameterizedTest
    @CsvSource({
        "'0::/slurm/job', '', memory.max, memory.current, inactive_file, max",
        "'0::/slurm/job', '', memory.high, memory.current, active_file, max",
        "'4:cpu,memory:/slurm/job', memory, memory.limit_in_bytes, memory.usage_in_bytes, total_inactive_file, 9223372036854771712"
    })
    void limitOfAnOuterCgroupCounts(
            String line, String mount, String limit, String usage, String cache, String none, @TempDir Path root)
            throws IOException {
        Path slurm = root.resolve("sys/fs/cgroup").resolve(mount).resolve("slurm");
        Files.createDirectories(slurm.resolve("job"));
        Files.createDirectories(root.resolve("proc/self"));
        Files.writeString(root.resolve("proc/self/cgroup"), "9:pids:/\n" + line + "\n");
        Files.writeString(root.resolve("proc/meminfo"), "MemTotal:  16384 kB\nMemAvailable:   8192 kB\n");
        assertThat(new Machine(root).headroom()).isEqualTo(7 << 20);

        Files.writeString(slurm.resolve("job").resolve(limit), none + "\n");
        Files.writeString(slurm.resolve(limit), "1600\n");
        Files.writeString(slurm.resolve(usage), "1550\n");
        Files.writeString(slurm.resolve("memory.stat"), "anon 1250\n" + cache + " 300\n");
        assertThat(new Machine(root).total()).isEqualTo(1600);
        assertThat(new Machine(root).headroom()).isEqualTo(250);
    }
}
