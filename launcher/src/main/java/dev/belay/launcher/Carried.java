package dev.belay.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarInputStream;

/** The jars that travel inside the launcher's own. */
final class Carried {
    static final String SCR = "org.apache.felix.scr";

    /** These are also on the host's class path, and bundles must see those very classes. */
    private static final List<String> SHARED = List.of(
            "belay-api",
            "slf4j-api",
            "org.osgi.service.component",
            "org.osgi.service.log",
            "org.osgi.util.promise",
            "org.osgi.util.function");

    private Carried() {}

    static InputStream open(String artifact) throws IOException {
        InputStream jar = Carried.class.getResourceAsStream("jars/" + artifact + ".jar");
        if (jar == null) {
            throw new IOException("the launcher lacks " + artifact + ".jar; build it with mvn package");
        }
        return jar;
    }

    /** What the system bundle exports. The manifests are read from copies, since a shaded host has lost its own. */
    static String sharedPackages() throws IOException {
        List<String> exports = new ArrayList<>();
        for (String artifact : SHARED) {
            try (JarInputStream jar = new JarInputStream(open(artifact), false)) {
                exports.add(jar.getManifest().getMainAttributes().getValue("Export-Package"));
            }
        }
        return String.join(",", exports);
    }
}
