package dev.belay.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicySpecTest {
    @Test
    void readsAndWritesParameters() {
        PolicySpec spec = PolicySpec.parse("geometric: start=250ms, ratio=1.5");
        assertThat(spec.parameters().duration("start", Duration.ZERO)).isEqualTo(Duration.ofMillis(250));
        assertThat(spec.parameters().number("ratio", 0)).isEqualTo(1.5);
        assertThat(spec).hasToString("geometric:start=250ms,ratio=1.5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "fixed:", "fixed:5m", "fixed:every=1s,every=2s"})
    void refusesOtherForms(String text) {
        assertThatThrownBy(() -> PolicySpec.parse(text)).hasMessageContaining("is not a policy");
    }
}
