package dev.belay.core.chunk;

import dev.belay.runtime.ClusterKey;
import dev.belay.runtime.Ids;

/**
 * What one attempt's key is derived from.
 *
 * @param keyId the cluster key that it was derived under
 * @param value random, in hex
 */
public record Salt(String keyId, String value) {
    public static Salt draw(ClusterKey key) {
        return new Salt(key.id(), Ids.random());
    }
}
