package dev.belay.cli.grid;

import dev.belay.node.Grid;
import dev.belay.wrap.RunSpec;
import dev.belay.wrap.files.Selection;
import dev.belay.wrap.files.Stamp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses what comes back from a job's folder, which is deleted afterwards. Inputs that were left alone never do. */
final class Harvest {
    private final Selection everything;
    private final Selection asked;
    private final Selection unwanted;
    private final Map<Path, Stamp> inputs;

    /** Made when the folder holds only the inputs. */
    Harvest(RunSpec spec, List<String> outputs) {
        Path folder = spec.folder();
        Predicate<Path> streams = file -> file.startsWith(Grid.STREAMS);
        this.everything = Selection.of(folder, List.of(".")).without(streams);
        this.asked = Selection.of(folder, outputs).without(streams);
        this.unwanted = Selection.of(
                folder,
                Stream.concat(spec.state().stream(), spec.exclude().stream()).toList());
        this.inputs = everything.scan();
    }

    /** With no pattern, or if one missed although the job is done, all new files come back, lest a typo lose them. */
    Selection select(boolean done) {
        List<String> missed = done ? asked.unmatched(asked.scan().keySet()) : List.of();
        if (!missed.isEmpty()) {
            GridLink.say("--output '" + missed.get(0) + "' matches no file, so all that the job wrote comes back");
        }
        Selection files =
                !missed.isEmpty() ? everything : asked.isEmpty() ? everything.without(unwanted::covers) : asked;
        return files.without(this::untouched)
                .reporting(link ->
                        GridLink.say("'" + link + "' is a link out of the job's folder, so it does not come back"));
    }

    private boolean untouched(Path file) {
        Stamp before = inputs.get(file);
        return before != null
                && !before.isFolder()
                && Stamp.of(everything.folder().resolve(file)).equals(Optional.of(before));
    }
}
