package dev.belay.plugins;

import dev.belay.runtime.Ids;
import dev.belay.runtime.Records;
import dev.belay.runtime.Table;
import dev.belay.spi.PolicySpec;
import dev.belay.spi.cluster.Subscription;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cluster's choices and installed jars, in the ledger. One record names them all. A jar's pieces are written
 * before the record names it and deleted after it no longer does, so no node sees part of one.
 */
final class Catalog {
    private static final String KEY = "catalog";
    private static final int PIECE_BYTES = 384 * 1024;
    private static final int MAX_JARS = 32;
    private static final Duration UPLOAD_LIMIT = Duration.ofHours(1);

    /** An uploaded jar. */
    public record Stored(String id, String bundle, int pieces, Instant time) {}

    /**
     * The record.
     *
     * @param choices policies as users write them, by kind
     * @param uploading jars on their way in
     * @param discarded jars whose pieces are still to be deleted
     */
    public record State(
            Map<String, String> choices, List<Stored> jars, List<Stored> uploading, List<Stored> discarded) {
        static final State EMPTY = new State(Map.of(), List.of(), List.of(), List.of());

        Map<Kind, PolicySpec> chosen() {
            return Arrays.stream(Kind.values())
                    .filter(kind -> choices.containsKey(kind.label()))
                    .collect(Collectors.toMap(
                            kind -> kind, kind -> PolicySpec.parse(choices.getOrDefault(kind.label(), kind.stock))));
        }

        /** Moves the installed jars and uploads that match to the discarded. */
        State discarding(Predicate<Stored> jar, Predicate<Stored> upload) {
            List<Stored> gone = Stream.concat(
                            jars.stream().filter(jar), uploading.stream().filter(upload))
                    .toList();
            return new State(choices, minus(jars, gone), minus(uploading, gone), plus(discarded, gone));
        }
    }

    /** Part of a jar. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Piece(byte[] bytes) {}

    private final Table<State> table;
    private final Table<Piece> pieces;

    Catalog(Records records) {
        table = records.table("plugins", State.class, 1);
        pieces = records.table("plugin-pieces", Piece.class, 1);
    }

    State read() {
        return table.read(KEY).orElse(State.EMPTY);
    }

    Subscription watch(Runnable changed) {
        return table.watch(KEY, changed);
    }

    Jar offer(Stored stored) {
        return new Jar(Jar.CLUSTER, stored.id(), stored.bundle(), stored.time(), () -> download(stored));
    }

    /** An empty policy goes back to the default. */
    void choose(Kind kind, Optional<PolicySpec> policy) {
        update(state -> {
            Map<String, String> choices = new TreeMap<>(state.choices());
            choices.compute(
                    kind.label(), (key, old) -> policy.map(PolicySpec::toString).orElse(null));
            return new State(choices, state.jars(), state.uploading(), state.discarded());
        });
    }

    void install(String bundle, byte[] jar) {
        Stored added = new Stored(Ids.random(), bundle, (jar.length + PIECE_BYTES - 1) / PIECE_BYTES, Instant.now());
        update(state -> {
            if (state.jars().stream()
                            .filter(other -> !other.bundle().equals(bundle))
                            .count()
                    >= MAX_JARS) {
                throw Jar.refusal("the cluster has " + MAX_JARS + " bundles, which is the limit; remove one");
            }
            return new State(state.choices(), state.jars(), plus(state.uploading(), List.of(added)), state.discarded());
        });
        for (int i = 0; i < added.pieces(); i++) {
            Piece piece =
                    new Piece(Arrays.copyOfRange(jar, i * PIECE_BYTES, Math.min(jar.length, (i + 1) * PIECE_BYTES)));
            pieces.update(added.id() + i, stored -> stored.or(() -> Optional.of(piece)));
        }
        update(state -> {
            if (!state.uploading().contains(added)) {
                return state;
            }
            State rest = state.discarding(other -> other.bundle().equals(bundle), upload -> false);
            List<Stored> one = List.of(added);
            return new State(rest.choices(), plus(rest.jars(), one), minus(rest.uploading(), one), rest.discarded());
        });
        sweep();
    }

    void remove(String bundle) {
        update(state -> state.discarding(jar -> jar.bundle().equals(bundle), upload -> false));
        sweep();
    }

    /** Deletes the pieces of replaced jars, and of uploads whose installer died. */
    private void sweep() {
        Instant stale = Instant.now().minus(UPLOAD_LIMIT);
        List<Stored> gone = update(state ->
                        state.discarding(jar -> false, upload -> upload.time().isBefore(stale)))
                .discarded();
        gone.forEach(jar ->
                IntStream.range(0, jar.pieces()).forEach(i -> pieces.update(jar.id() + i, old -> Optional.empty())));
        update(state -> new State(state.choices(), state.jars(), state.uploading(), minus(state.discarded(), gone)));
    }

    private byte[] download(Stored stored) {
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        for (int i = 0; i < stored.pieces(); i++) {
            jar.writeBytes(pieces.read(stored.id() + i)
                    .orElseThrow(() -> Jar.refusal("part of it is missing from the ledger; install it again"))
                    .bytes());
        }
        return jar.toByteArray();
    }

    private State update(UnaryOperator<State> change) {
        return table.update(KEY, stored -> Optional.of(change.apply(stored.orElse(State.EMPTY))))
                .orElseThrow();
    }

    private static List<Stored> plus(List<Stored> list, List<Stored> more) {
        return Stream.concat(list.stream(), more.stream()).distinct().toList();
    }

    private static List<Stored> minus(List<Stored> list, List<Stored> less) {
        return list.stream().filter(stored -> !less.contains(stored)).toList();
    }
}
