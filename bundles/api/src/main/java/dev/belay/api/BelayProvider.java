package dev.belay.api;

import java.lang.reflect.Type;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** What stands behind the static methods of {@link Belay} and {@link Codec}. Jobs do not call it. */
@ProviderType
public interface BelayProvider {
    Belay embed(Path home);

    Belay connect();

    Belay connect(Path home);

    <T> Codec<T> codec(Type type);
}
