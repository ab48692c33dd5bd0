package dev.belay.plugins;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.runtime.Sizes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.jar.JarInputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipException;
import org.osgi.framework.Constants;

/**
 * A jar that a node is offered.
 *
 * @param source its file, or {@link #CLUSTER}
 * @param id differs whenever the jar arrives anew
 * @param bundle its symbolic name; of jars that share one, the last to arrive serves
 * @param content fails as {@code INVALID} if the jar is not whole
 */
record Jar(String source, String id, String bundle, Instant arrived, Supplier<byte[]> content) {
    static final String CLUSTER = "cluster";

    private static final long MAX_UNPACKED_BYTES = 256L << 20;
    private static final String END_OF_DIRECTORY = "PK\5\6";
    private static final int END_BYTES = 22;

    /** Checks that the jar is a whole bundle, and returns its symbolic name. */
    static String inspect(byte[] jar) {
        int end = new String(jar, StandardCharsets.ISO_8859_1).lastIndexOf(END_OF_DIRECTORY);
        try (JarInputStream entries = new JarInputStream(new ByteArrayInputStream(jar), false)) {
            if (end < 0 || end + END_BYTES > jar.length) {
                throw new ZipException("its end is missing");
            }
            long room = MAX_UNPACKED_BYTES;
            while (entries.getNextJarEntry() != null) {
                room -= entries.skip(room);
                if (room == 0) {
                    throw refusal("it unpacks to more than " + Sizes.format(MAX_UNPACKED_BYTES));
                }
            }
            Manifest manifest = entries.getManifest();
            String name =
                    manifest == null ? null : manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME);
            if (name == null) {
                throw refusal("it is not a bundle, having no Bundle-SymbolicName; build it with bnd");
            }
            return name.split(";", 2)[0].strip();
        } catch (IOException | IllegalArgumentException e) {
            throw refusal("it is not a jar, or only part of one (" + e.getMessage() + ")");
        }
    }

    static BelayException refusal(String reason) {
        return new BelayException(Reason.INVALID, reason);
    }
}
