package dev.belay.wrap.files;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for paths in a folder, as a shell reads one: {@code *}, {@code ?}, {@code [a-z]} and <code>{a,b}</code>
 * within a name, none of which matches a leading dot, and {@code **} for any depth of folders.
 */
record Glob(String text, List<Step> steps) {
    /** One name of the path. {@code matcher} is null for a plain name. */
    record Step(String text, @Nullable PathMatcher matcher) {
        boolean anyDepth() {
            return text.equals("**");
        }

        boolean matches(Path name) {
            String plain = name.toString();
            return plain.equals(text)
                    || (matcher != null && (text.startsWith(".") || !plain.startsWith(".")) && matcher.matches(name));
        }
    }

    /**
     * Fails as {@code INVALID} for a pattern that is malformed, or leads out of {@code folder}, a real path.
     *
     * @param from where a relative pattern starts
     */
    static Glob parse(Path folder, Path from, String text) {
        try {
            List<Step> steps = new ArrayList<>();
            Path plain = text.startsWith("/") ? Path.of("/") : from;
            for (String name : text.split("/", -1)) {
                if (name.isEmpty() || name.equals(".")) {
                    continue;
                }
                if (name.chars().anyMatch(c -> "*?[{\\".indexOf(c) >= 0)) {
                    steps.add(new Step(name, FileSystems.getDefault().getPathMatcher("glob:" + name)));
                } else if (steps.isEmpty()) {
                    plain = plain.resolve(name);
                } else if (name.equals("..")) {
                    throw invalid(text, "has '..' after a wildcard; name the files without it");
                } else {
                    steps.add(new Step(name, null));
                }
            }
            if (text.isEmpty()) {
                throw invalid(text, "is empty; write '.' for the whole folder");
            }
            Path real = real(plain);
            if (!real.startsWith(folder)) {
                throw invalid(
                        text,
                        "leads to " + real + ", outside the job's folder " + folder
                                + "; run Belay in a folder that holds the program's files");
            }
            Path start = folder.relativize(plain.startsWith(folder) && plain.equals(plain.normalize()) ? plain : real);
            for (int i = start.getNameCount() - 1; i >= 0 && !start.toString().isEmpty(); i--) {
                steps.add(0, new Step(start.getName(i).toString(), null));
            }
            return new Glob(text, steps);
        } catch (PatternSyntaxException e) {
            throw invalid(text, "is malformed: " + e.getDescription());
        } catch (InvalidPathException e) {
            throw invalid(text, "is malformed: " + e.getReason());
        } catch (IOException e) {
            throw invalid(text, "cannot be followed: " + e);
        }
    }

    /** Whether this matches the path or a folder that it is in. */
    boolean covers(Path path) {
        return covers(path, 0, 0);
    }

    /** Whether the path is spelled out in this pattern, as the folders in {@code out/restart/*} are. */
    boolean names(Path path) {
        return path.getNameCount() <= steps.size()
                && IntStream.range(0, path.getNameCount())
                        .allMatch(
                                i -> steps.get(i).text().equals(path.getName(i).toString()));
    }

    private boolean covers(Path path, int name, int step) {
        if (step == steps.size()) {
            return true;
        }
        if (name == path.getNameCount()) {
            return false;
        }
        boolean matches = steps.get(step).matches(path.getName(name));
        return steps.get(step).anyDepth()
                ? covers(path, name, step + 1) || (matches && covers(path, name + 1, step))
                : matches && covers(path, name + 1, step + 1);
    }

    /** Where a path leads, or would if its missing end were made. */
    private static Path real(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : real(parent).resolve(path.getFileName()).normalize();
    }

    private static BelayException invalid(String text, String problem) {
        return new BelayException(Reason.INVALID, "the pattern '" + text + "' " + problem);
    }
}
