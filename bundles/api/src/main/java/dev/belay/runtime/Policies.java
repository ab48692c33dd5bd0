package dev.belay.runtime;

import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.Parameters;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.cluster.Subscription;
import java.util.Optional;
import java.util.function.BiFunction;
import org.osgi.annotation.versioning.ProviderType;

/** Calls policies under guard: one that throws, hangs or returns nonsense is set aside, and the default answers. */
@ProviderType
public interface Policies {
    /** An answer, and the policy that gave it as users write it. */
    record Answer<R>(R value, String policy) {}

    /**
     * Asks the job's {@code own} policy, or else the cluster's choice, of the SPI {@code kind}.
     *
     * @param question calls the policy, throws if the result is nonsense, and returns it in JDK or Belay classes only
     * @return empty only if not even the default could answer
     */
    <P, R> Optional<Answer<R>> ask(Class<P> kind, Optional<PolicySpec> own, BiFunction<P, Parameters, R> question);

    /** Fails as {@code INVALID}, with the cause, unless {@code spec} names a policy that takes these parameters. */
    void check(Class<?> kind, PolicySpec spec);

    /** The cluster's choice, as users write it. */
    String active(Class<?> kind);

    /** Asks the chosen recovery handler and then the stock ones; empty if the job should wait for a node. */
    Optional<Answer<Decision>> recover(Incident incident);

    /** Tells {@code changed}, which must not block, when a policy arrives, leaves or is chosen. */
    Subscription watch(Runnable changed);
}
