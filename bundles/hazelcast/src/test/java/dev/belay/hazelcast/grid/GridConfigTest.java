package dev.belay.hazelcast.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.internal.serialization.SerializationClassNameFilter;
import com.hazelcast.spi.properties.ClusterProperty;
import com.hazelcast.spi.properties.HazelcastProperties;
import dev.belay.runtime.Ids;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GridConfigTest {
    private final InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private final Config config = GridConfig.of(address, Ids.random(), Duration.ofSeconds(10));
    private final HazelcastProperties properties = new HazelcastProperties(config);

    @Test
    void reachesOutToNobodyAndLeavesTheJvmAlone() {
        JoinConfig join = config.getNetworkConfig().getJoin();
        assertThat(join.getMulticastConfig().isEnabled()).isFalse();
        assertThat(join.getAutoDetectionConfig().isEnabled()).isFalse();
        assertThat(join.getTcpIpConfig().getMembers()).isEmpty();
        assertThat(List.of(
                        ClusterProperty.PHONE_HOME_ENABLED,
                        ClusterProperty.DISCOVERY_SPI_ENABLED,
                        ClusterProperty.SOCKET_BIND_ANY,
                        ClusterProperty.SOCKET_SERVER_BIND_ANY,
                        ClusterProperty.SOCKET_CLIENT_BIND_ANY,
                        ClusterProperty.SHUTDOWNHOOK_ENABLED,
                        ClusterProperty.ENABLE_JMX))
                .noneMatch(properties::getBoolean);
        assertThat(config.getJetConfig().isEnabled()).isFalse();
        assertThat(properties.getString(ClusterProperty.LOGGING_TYPE)).isEqualTo("slf4j");
        assertThat(config.getNetworkConfig()
                        .getMemberAddressProviderConfig()
                        .getImplementation()
                        .getBindAddress())
                .isEqualTo(address);
    }

    @Test
    void startsOneThreadOfEachKind() {
        assertThat(List.of(
                        ClusterProperty.IO_INPUT_THREAD_COUNT,
                        ClusterProperty.IO_OUTPUT_THREAD_COUNT,
                        ClusterProperty.PARTITION_OPERATION_THREAD_COUNT,
                        ClusterProperty.GENERIC_OPERATION_THREAD_COUNT,
                        ClusterProperty.EVENT_THREAD_COUNT))
                .allMatch(property -> properties.getInteger(property) == 1);
    }

    @Test
    void leavesEveryWriteToTheOutputThread() {
        assertThat(properties.getBoolean(ClusterProperty.IO_WRITE_THROUGH_ENABLED))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java.util.HashMap",
                "java.util.PriorityQueue",
                "com.hazelcast.query.impl.predicates.SqlPredicate",
                "[B",
                "org.example.Task"
            })
    void deserializesNothingButErrors(String type) {
        var filter =
                new SerializationClassNameFilter(config.getSerializationConfig().getJavaSerializationFilterConfig());
        filter.filter("com.hazelcast.spi.exception.TargetNotMemberException");
        assertThatThrownBy(() -> filter.filter(type)).isInstanceOf(SecurityException.class);
    }
}
