package dev.belay.plugins;

import dev.belay.runtime.Policies;
import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.Parameters;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.cluster.Subscription;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's {@link Policies}. */
@Component(service = Policies.class, immediate = true)
public final class GuardedPolicies implements Policies {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedPolicies.class);

    private final Guard guard = new Guard();
    private final List<Whiteboard> whiteboards;

    @Activate
    public GuardedPolicies(BundleContext context) {
        whiteboards = Arrays.stream(Kind.values())
                .map(kind -> new Whiteboard(context, kind, guard, LOG::warn))
                .toList();
        whiteboards.forEach(Whiteboard::open);
    }

    @Override
    public <P, R> Optional<Answer<R>> ask(
            Class<P> kind, Optional<PolicySpec> own, BiFunction<P, Parameters, R> question) {
        return guard.ask(Kind.of(kind), own, (policy, parameters) -> question.apply(kind.cast(policy), parameters));
    }

    @Override
    public void check(Class<?> kind, PolicySpec spec) {
        guard.check(Kind.of(kind), spec);
    }

    @Override
    public String active(Class<?> kind) {
        return guard.choice(Kind.of(kind)).toString();
    }

    @Override
    public Optional<Answer<Decision>> recover(Incident incident) {
        return guard.recover(incident);
    }

    @Override
    public Subscription watch(Runnable changed) {
        return guard.watch(changed);
    }

    @Deactivate
    void close() {
        whiteboards.forEach(Whiteboard::close);
    }
}
