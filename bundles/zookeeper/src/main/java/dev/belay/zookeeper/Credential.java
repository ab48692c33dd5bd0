package dev.belay.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.runtime.ClusterKey;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;

/** What a node shows ZooKeeper. It travels in clear without TLS, so it is derived from the key and opens nothing else. */
final class Credential {
    static final String SCHEME = "digest";

    private final String login;
    private final Id id;

    Credential(ClusterKey key) {
        this.login = "belay:" + HexFormat.of().formatHex(key.derive("zookeeper", "belay".getBytes(UTF_8)));
        try {
            this.id = new Id(SCHEME, DigestAuthenticationProvider.generateDigest(login));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    byte[] login() {
        return login.getBytes(UTF_8);
    }

    Id id() {
        return id;
    }

    /** ZooKeeper asks a list whether it contains null, which {@code List.of} refuses to answer. */
    List<ACL> acl() {
        return Collections.singletonList(new ACL(ZooDefs.Perms.ALL, id));
    }
}
