package dev.belay.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterKeyTest {
    private final ClusterKey key = new ClusterKey(Ids.randomBytes(32));

    /** RFC 5869, test case 3: an empty salt stands for 32 zeros. */
    @Test
    void derivesAsHkdfDoes() {
        byte[] derived = new ClusterKey(HexFormat.of().parseHex("0b".repeat(22))).derive("", new byte[32]);
        assertThat(HexFormat.of().formatHex(derived))
                .isEqualTo("8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d");
    }

    @Test
    void sealedMessageOpensOnlyWholeAndForItsKeyAndPurpose() throws GeneralSecurityException {
        byte[] sealed = key.seal("a", "hello".getBytes(UTF_8));
        assertThat(key.open("a", sealed)).asString(UTF_8).isEqualTo("hello");
        assertThatThrownBy(() -> key.open("b", sealed)).isInstanceOf(GeneralSecurityException.class);
        assertThatThrownBy(() -> new ClusterKey(Ids.randomBytes(32)).open("a", sealed))
                .hasMessageContaining(key.id());
        for (int at = 0; at < sealed.length; at++) {
            byte[] damaged = sealed.clone();
            damaged[at] ^= 1;
            assertThatThrownBy(() -> key.open("a", damaged)).isInstanceOf(GeneralSecurityException.class);
        }
    }

    @Test
    void generatedKeyIsPrivateAndAnOpenOneIsRefused(@TempDir Path home) throws IOException {
        Path file = home.resolve("new/cluster.key");
        assertThat(ClusterKey.loadOrGenerate(file).id())
                .isEqualTo(ClusterKey.loadOrGenerate(file).id());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(() -> ClusterKey.load(file)).hasMessageContaining("chmod 600");
    }
}
