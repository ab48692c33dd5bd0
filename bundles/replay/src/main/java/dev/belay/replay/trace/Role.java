package dev.belay.replay.trace;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a column can mean, and what people call it: groups of names, the surest group first. */
enum Role {
    NODE(
            "node",
            "nodeid nodename nodenum nodenumber host hostname hostid server servername machine machineid machinename instance instanceid",
            "nodelist resource worker"),
    START(
            "start",
            "starttime startdate startdatetime started startedat startsat startts timestart begin begintime began probstarted faultstart failurestart outagestart downstart failed failedat failuretime failtime faulttime failuredate downat downsince wentdown",
            "eventtime timestamp datetime occurred occurredat when from down",
            "date",
            "time ts"),
    END(
            "end",
            "endtime enddate enddatetime ended endedat endsat endts timeend probfixed faultend failureend outageend downend fixed fixedat repaired repairedat resolved resolvedat recovered recoveredat restored restoredat finish finished upat",
            "stop until to up back"),
    CAUSE(
            "cause",
            "rootcause reason faulttype failuretype failurecause faultcause failurereason",
            "category type error fault failure",
            "description message comment"),
    EVENT("event", "eventtype action", "state status"),
    /** Set only by the user or by a known layout, since most tables name their nodes in full. */
    SYSTEM();

    @SuppressWarnings("ImmutableEnumChecker") // Both levels are unmodifiable.
    private final List<List<String>> names;

    Role(String... groups) {
        names = Stream.of(groups).map(group -> List.of(group.split(" "))).toList();
    }

    /** The columns in the surest group that has any. */
    List<Integer> find(List<String> keys) {
        return names.stream()
                .map(group -> IntStream.range(0, keys.size())
                        .filter(column -> group.contains(keys.get(column)))
                        .boxed()
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
