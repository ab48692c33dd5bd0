package dev.belay.launcher;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes what Felix and Declarative Services would print on the host's standard output. A failed activation shows its
 * exception only here, so the last few of Belay's own are kept for the readiness check.
 */
final class FrameworkLog extends org.apache.felix.framework.Logger {
    private static final Logger LOG = LoggerFactory.getLogger(FrameworkLog.class);
    private static final int KEPT = 16;

    /** A copy, since an exception pins the class loaders on its stack. */
    private record Refusal(Reason reason, String message) {}

    private final Deque<Refusal> refusals = new ConcurrentLinkedDeque<>();
    private volatile boolean running;

    /** From now on nobody checks for failures, so they are logged as warnings. */
    void running(boolean running) {
        this.running = running;
    }

    /** The exception of Belay's that caused the failure with this stack trace. */
    Optional<BelayException> refusalIn(String trace) {
        return refusals.stream()
                .filter(refusal -> trace.contains(BelayException.class.getName() + ": " + refusal.message()))
                .findFirst()
                .map(refusal -> new BelayException(refusal.reason(), refusal.message()));
    }

    @Override
    @SuppressWarnings("rawtypes")
    protected void doLog(Bundle bundle, ServiceReference reference, int level, String message, Throwable cause) {
        LOG.debug("{}", message, cause);
    }

    /** The Log Service, as far as Declarative Services uses it: errors only. */
    org.osgi.service.log.LoggerFactory service() {
        return (org.osgi.service.log.LoggerFactory) proxy(org.osgi.service.log.LoggerFactory.class);
    }

    private Object proxy(Class<?> type) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this::answer);
    }

    private @Nullable Object answer(Object proxy, Method method, Object[] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        if (method.getName().equals("error")) {
            error(Arrays.stream(arguments)
                    .flatMap(argument -> argument instanceof Object[] rest ? Arrays.stream(rest) : Stream.of(argument))
                    .toList());
        }
        return switch (method.getName()) {
            case "getLogger" -> proxy(org.osgi.service.log.FormatterLogger.class);
            case "getName" -> LOG.getName();
            default ->
                method.getReturnType() == boolean.class ? method.getName().equals("isErrorEnabled") : null;
        };
    }

    private void error(List<Object> words) {
        Throwable thrown = words.get(words.size() - 1) instanceof Throwable last ? last : null;
        Throwable root = thrown;
        while (root != null && !(root instanceof BelayException) && root.getCause() != null) {
            root = root.getCause();
        }
        if (root instanceof BelayException refused) {
            refusals.addFirst(new Refusal(refused.reason(), refused.getMessage()));
            if (refusals.size() > KEPT) {
                refusals.removeLast();
            }
        }
        if (running && root != null) {
            LOG.warn("{}: {}", words.get(0), root.toString());
        }
        LOG.debug("{}", words.get(0), thrown);
    }
}
