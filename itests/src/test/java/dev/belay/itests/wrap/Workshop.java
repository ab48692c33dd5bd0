package dev.belay.itests.wrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.api.JobKey;
import dev.belay.itests.Patience;
import dev.belay.itests.Result;
import dev.belay.itests.Running;
import dev.belay.itests.Sandbox;
import dev.belay.launcher.EmbeddedNode;
import dev.belay.node.CheckpointInfo;
import dev.belay.node.JobInfo;
import dev.belay.node.Jobs;
import dev.belay.node.Node;
import dev.belay.spi.cluster.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Jobs that share a sandbox's home, each in a folder of its own. Register it after the sandbox. */
final class Workshop implements AfterAllCallback {
    /** Shell text that waits until the test creates a file. */
    static final String AWAIT_GO = "until [ -e go ]; do sleep 0.05; done";

    private final Sandbox box;
    private @Nullable Node node;

    Workshop(Sandbox box) {
        this.box = box;
    }

    /** A job that runs {@code script} by {@code sh}, from the file {@code program}. */
    Task task(String name, String script, String... options) throws IOException {
        Task task = new Task(name, Files.createDirectory(box.folder().resolve(name)), List.of(options));
        task.write("program", script);
        return task;
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (node != null) {
            node.close();
        }
    }

    private synchronized Jobs jobs() {
        if (node == null) {
            node = EmbeddedNode.start(box.settings(), Member.Role.VISITOR);
        }
        return node.service(Jobs.class);
    }

    final class Task {
        final Path folder;
        private final String name;
        private final List<String> options;

        private Task(String name, Path folder, List<String> options) {
            this.name = name;
            this.folder = folder;
            this.options = options;
        }

        ProcessBuilder command(String... more) {
            ProcessBuilder builder = box.command("run", "--job", name).directory(folder.toFile());
            builder.command().addAll(options);
            builder.command().addAll(List.of(more));
            builder.command().addAll(List.of("--", "sh", "program"));
            // A build that runs in the background ignores INT, and so would all that it starts.
            builder.command().addAll(0, List.of("env", "--default-signal"));
            return builder;
        }

        Running start(String... more) {
            return box.start(command(more));
        }

        Result run(String... more) {
            return start(more).await();
        }

        JobInfo info() {
            return jobs().find(JobKey.of(name)).orElseThrow();
        }

        /** The newest checkpoint's sequence, or zero. */
        long sequence() {
            return jobs().find(JobKey.of(name)).stream()
                    .flatMap(job -> job.checkpoints().stream())
                    .mapToLong(CheckpointInfo::sequence)
                    .max()
                    .orElse(0);
        }

        Running awaitCheckpoint(Running running, long sequence) {
            Patience.await().until(() -> !running.process().isAlive() || sequence() >= sequence);
            assertThat(sequence()).as("%s", running).isGreaterThanOrEqualTo(sequence);
            return running;
        }

        void write(String file, String text) throws IOException {
            Files.writeString(folder.resolve(file), text);
        }

        String read(String file) throws IOException {
            return Files.readString(folder.resolve(file));
        }

        /** The text of each file that was moved aside, by its last name. */
        Map<String, String> aside() throws IOException {
            Map<String, String> texts = new HashMap<>();
            try (Stream<Path> all = Files.walk(folder.resolve(".belay-aside"))) {
                for (Path file : all.filter(Files::isRegularFile).toList()) {
                    texts.put(file.getFileName().toString(), Files.readString(file));
                }
            }
            return texts;
        }

        /** The live processes that work in this folder, whatever their parent. */
        List<Long> processes() {
            return ProcessHandle.allProcesses()
                    .map(ProcessHandle::pid)
                    .filter(this::worksHere)
                    .toList();
        }

        private boolean worksHere(long pid) {
            try {
                return Files.readSymbolicLink(Path.of("/proc/" + pid + "/cwd")).equals(folder);
            } catch (IOException gone) {
                return false;
            }
        }
    }
}
