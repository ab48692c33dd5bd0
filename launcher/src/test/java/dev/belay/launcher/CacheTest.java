package dev.belay.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    @TempDir
    Path temporary;

    @Test
    void aDeadProcessesFolderGoesAndNothingElse() throws IOException {
        Path dead = Files.createDirectories(temporary.resolve("belay-felix-0-dead/bundles"))
                .getParent();
        Files.createFile(dead.resolve("lock"));
        Path starting = Files.createDirectory(temporary.resolve("belay-felix-0-starting"));
        Path other = Files.createDirectory(temporary.resolve("other"));
        Path kept = Files.createFile(other.resolve("lock"));
        Files.createSymbolicLink(dead.resolve("link"), other);

        try (Cache first = new Cache(temporary);
                Cache second = new Cache(temporary)) {
            assertThat(first.storage().getParent())
                    .exists()
                    .isNotEqualTo(second.storage().getParent());
        }

        assertThat(temporary.toFile().list())
                .containsExactlyInAnyOrder(starting.getFileName().toString(), "other");
        assertThat(kept).exists();
    }
}
