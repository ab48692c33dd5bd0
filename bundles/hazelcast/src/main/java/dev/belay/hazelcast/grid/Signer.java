package dev.belay.hazelcast.grid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.runtime.ClusterKey;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256 under the key that the cluster key gives one purpose. Thread-safe. */
final class Signer {
    static final int BYTES = 32;

    private final Mac mac;

    Signer(ClusterKey key, String purpose) {
        try {
            mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.derive(purpose, "hazelcast".getBytes(UTF_8)), "HmacSHA256"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    synchronized byte[] sign(byte[] bytes, int length) {
        mac.update(bytes, 0, length);
        return mac.doFinal();
    }
}
