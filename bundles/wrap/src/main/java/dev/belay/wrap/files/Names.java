package dev.belay.wrap.files;

import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Paths as text that keeps every byte, whatever the locale and whether or not they are valid UTF-8. */
final class Names {
    private static final Path ROOT = Path.of("/");
    private static final Pattern PLAIN = Pattern.compile("[\\w.,=+/-]*");

    private Names() {}

    /** A relative path, escaped as in a URI. */
    static String of(Path path) {
        String text = path.toString();
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        String escaped = ROOT.resolve(path).toUri().getRawPath();
        return escaped.substring(1, escaped.length() - (escaped.endsWith("/") ? 1 : 0));
    }

    static Path path(String name) {
        if (PLAIN.matcher(name).matches()) {
            return Path.of(name);
        }
        Path absolute = Path.of(URI.create("file:///" + name));
        return absolute.subpath(0, absolute.getNameCount());
    }
}
