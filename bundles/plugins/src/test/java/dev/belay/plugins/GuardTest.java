package dev.belay.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.belay.runtime.Policies;
import dev.belay.spi.Decision;
import dev.belay.spi.Incident;
import dev.belay.spi.IncidentFacts;
import dev.belay.spi.IntervalFacts;
import dev.belay.spi.IntervalPolicy;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.RecoveryHandler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GuardTest {
    private final Guard guard = new Guard();
    private final List<String> events = new CopyOnWriteArrayList<>();

    @BeforeEach
    void offerTheDefault() {
        offer(Kind.INTERVAL, "adaptive", (IntervalPolicy) job -> Duration.ofSeconds(1));
    }

    @AfterEach
    void removeAll() {
        guard.serving().forEach(guard::remove);
    }

    @Test
    void policyThatThrowsOrTalksNonsenseIsSetAsideOnce() {
        offer(Kind.INTERVAL, "throws", (IntervalPolicy) job -> {
            throw new StackOverflowError("deep");
        });
        offer(Kind.INTERVAL, "zero", (IntervalPolicy) job -> Duration.ZERO);
        offer(Kind.INTERVAL, "null", (IntervalPolicy) job -> null);
        assertThat(Stream.of("throws", "zero", "null", "throws", "absent").map(this::answerer))
                .containsOnly("adaptive");
        assertThat(events).hasSize(3);
        assertThat(events.get(0)).contains("'throws'", "StackOverflowError: deep");
    }

    @Test
    void oneJobsParametersSetNothingAsideForOthers() {
        offer(Kind.INTERVAL, "every", (IntervalPolicy) job -> job.parameters().duration("d", Duration.ofMinutes(1)));
        assertThatThrownBy(() -> guard.check(Kind.INTERVAL, PolicySpec.parse("every:d=soon")))
                .hasMessageContaining("'soon' is not a duration");
        assertThat(answerer("every:d=soon")).isEqualTo("adaptive");
        assertThat(answerer("every:d=5s")).isEqualTo("every:d=5s");
        assertThat(answerer("every")).isEqualTo("every");
    }

    @Test
    void hungPolicyIsNotAskedAgainUntilItAnswers() {
        CompletableFuture<Duration> answer = new CompletableFuture<>();
        AtomicInteger calls = new AtomicInteger();
        offer(Kind.INTERVAL, "slow", (IntervalPolicy) job -> {
            calls.incrementAndGet();
            return answer.join();
        });
        assertThat(List.of(answerer("slow"), answerer("slow"))).containsOnly("adaptive");
        assertThat(events).singleElement().asString().contains("did not answer");
        answer.complete(Duration.ofSeconds(5));
        await().atMost(Duration.ofMinutes(1)).until(() -> answerer("slow").equals("slow"));
        assertThat(calls).hasValue(2);
    }

    @Test
    void defaultIsAskedAgainAfterItFails() {
        assertThat(guard.ask(Kind.INTERVAL, Optional.empty(), (policy, parameters) -> null))
                .isEmpty();
        assertThat(answerer("adaptive")).isEqualTo("adaptive");
    }

    @Test
    void handlerThatPicksNoCandidateYieldsToTheStockOnes() {
        Decision stock = new Decision.GiveUp("enough");
        offer(Kind.RECOVERY, "give-up", (RecoveryHandler) (incident, parameters) -> Optional.of(stock));
        offer(Kind.RECOVERY, "lost", (RecoveryHandler)
                (incident, parameters) -> Optional.of(new Decision.Relocate("nowhere", Duration.ZERO)));
        guard.choose(Map.of(Kind.RECOVERY, PolicySpec.parse("lost")));
        assertThat(guard.recover(new IncidentFacts("job", "n1", Incident.Cause.NODE_LOST, 1, 3, List.of())))
                .contains(new Policies.Answer<>(stock, "give-up"));
        assertThat(events).singleElement().asString().contains("not a candidate");
    }

    private void offer(Kind kind, String name, Object policy) {
        guard.add(
                new Plugin(
                        new Plugin.Label(kind, name, Optional.empty(), 1, "test"),
                        () -> policy,
                        events::add,
                        guard::changed),
                false);
    }

    private String answerer(String own) {
        return guard.ask(
                        Kind.INTERVAL,
                        Optional.of(PolicySpec.parse(own)),
                        (policy, parameters) ->
                                Questions.interval((IntervalPolicy) policy, IntervalFacts.first(parameters, 1, 1e6)))
                .orElseThrow()
                .policy();
    }
}
