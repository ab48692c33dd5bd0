package dev.belay.api;

import dev.belay.api.BelayException.Reason;
import java.util.ServiceLoader;

/** Finds {@code belay-client}, on which this package cannot depend. */
final class Providers {
    private Providers() {}

    static BelayProvider find() {
        return ServiceLoader.load(BelayProvider.class, BelayProvider.class.getClassLoader())
                .findFirst()
                .or(() -> ServiceLoader.load(BelayProvider.class).findFirst())
                .orElseThrow(() -> new BelayException(
                        Reason.INVALID, "Belay's client is not on the class path; add dev.belay:belay-client"));
    }
}
