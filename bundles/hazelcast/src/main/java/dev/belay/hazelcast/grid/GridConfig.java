package dev.belay.hazelcast.grid;

import com.hazelcast.config.Config;
import com.hazelcast.config.ExecutorConfig;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.config.SocketInterceptorConfig;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.logging.Logger;
import com.hazelcast.spi.MemberAddressProvider;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The only place that configures Hazelcast, whose defaults reach out to the network and trust whoever answers. */
final class GridConfig {
    /** The Hazelcast member attribute that holds the boot. */
    static final String BOOT = "belay.boot";

    private GridConfig() {}

    static Config of(InetSocketAddress address, String boot, Duration detectionTimeout) {
        // For what Hazelcast logs before it reads the configuration. The bundle has its own copy of this static.
        Logger.newLoggerFactory("slf4j");
        Config config = new Config().setClusterName("belay");
        config.setClassLoader(GridConfig.class.getClassLoader());
        config.getMemberAttributeConfig().setAttribute(BOOT, boot);
        keepToItself(config);
        bind(config.getNetworkConfig(), address);
        config.getSerializationConfig().setJavaSerializationFilterConfig(onlyErrors());
        useFewThreads(config);
        // A silent member is dropped at half the detection timeout. Groups look for one another each second.
        set(config, "heartbeat.interval.seconds", 1);
        set(config, "max.no.heartbeat.seconds", Math.max(3, detectionTimeout.toSeconds() / 2));
        set(config, "mastership.claim.timeout.seconds", Math.max(3, detectionTimeout.toSeconds()));
        set(config, "socket.connect.timeout.seconds", 3);
        set(config, "wait.seconds.before.join", 0);
        set(config, "connect.all.wait.seconds", 0);
        set(config, "merge.first.run.delay.seconds", 1);
        set(config, "merge.next.run.delay.seconds", 1);
        set(config, "socket.receive.buffer.size", 1024);
        set(config, "socket.send.buffer.size", 1024);
        set(config, "socket.buffer.direct", true);
        // Answers are sent from the input thread. A long one that is written through never wakes the output thread.
        set(config, "io.write.through", false);
        return config;
    }

    private static void keepToItself(Config config) {
        JoinConfig join = config.getNetworkConfig().getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        set(config, "discovery.enabled", false);
        set(config, "phone.home.enabled", false);
        set(config, "socket.bind.any", false);
        set(config, "socket.server.bind.any", false);
        set(config, "socket.client.bind.any", false);
        set(config, "shutdownhook.enabled", false);
        set(config, "jmx", false);
        set(config, "logging.type", "slf4j");
        set(config, "health.monitoring.level", "OFF");
        set(config, "slow.operation.detector.enabled", false);
        config.getJetConfig().setEnabled(false);
        config.getMetricsConfig().setEnabled(false);
    }

    private static void bind(NetworkConfig network, InetSocketAddress address) {
        network.setPort(address.getPort()).setPortAutoIncrement(false).setReuseAddress(true);
        network.getMemberAddressProviderConfig().setEnabled(true).setImplementation(new OneAddress(address));
        network.setSocketInterceptorConfig(new SocketInterceptorConfig().setEnabled(true));
    }

    /** Members tell each other of errors by Java serialization. An empty list would allow every class. */
    private static JavaSerializationFilterConfig onlyErrors() {
        JavaSerializationFilterConfig filter = new JavaSerializationFilterConfig().setDefaultsDisabled(true);
        filter.getWhitelist()
                .addPackages("com.hazelcast.spi.exception")
                .addClasses(
                        "com.hazelcast.core.HazelcastException",
                        "com.hazelcast.core.HazelcastInstanceNotActiveException",
                        "com.hazelcast.transaction.TransactionException",
                        "java.lang.Throwable",
                        "java.lang.Exception",
                        "java.lang.RuntimeException",
                        "java.lang.IllegalStateException",
                        "java.lang.StackTraceElement",
                        "[Ljava.lang.StackTraceElement;",
                        "java.util.Collections$EmptyList");
        return filter;
    }

    private static void useFewThreads(Config config) {
        set(config, "partition.count", 1);
        set(config, "io.thread.count", 1);
        set(config, "io.balancer.interval.seconds", 0);
        set(config, "operation.thread.count", 1);
        set(config, "operation.generic.thread.count", 1);
        set(config, "operation.response.thread.count", 0);
        set(config, "event.thread.count", 1);
        // Both ends of a challenge block a thread of this pool, which starts threads on demand. At its default
        // size, members that connect to each other at once would wait for each other until they time out.
        config.addExecutorConfig(new ExecutorConfig("hz:io", 256));
    }

    private static void set(Config config, String property, Object value) {
        config.setProperty("hazelcast." + property, value.toString());
    }

    /** Hazelcast's own picker searches the interfaces, and sets a system property. */
    private record OneAddress(InetSocketAddress address) implements MemberAddressProvider {
        @Override
        public InetSocketAddress getBindAddress() {
            return address;
        }

        @Override
        public InetSocketAddress getBindAddress(EndpointQualifier qualifier) {
            return address;
        }

        @Override
        public InetSocketAddress getPublicAddress() {
            return address;
        }

        @Override
        public InetSocketAddress getPublicAddress(EndpointQualifier qualifier) {
            return address;
        }
    }
}
