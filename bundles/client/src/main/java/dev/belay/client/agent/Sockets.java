package dev.belay.client.agent;

import dev.belay.runtime.Caller;
import dev.belay.runtime.Ids;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import jdk.net.ExtendedSocketOptions;

/** Where agents listen, and who is at the other end. */
public final class Sockets {
    static final String SUFFIX = ".sock";

    private static final int HOME_DIGITS = 12;
    private static final int MAX_NAME = 32;

    private Sockets() {}

    /** The user at the other end, on the kernel's word. */
    public static String peer(SocketChannel channel) throws IOException {
        return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
    }

    /**
     * Where this user's agents of this home listen by default. It is not under {@code java.io.tmpdir}, which hosts
     * change, nor under the home, which may be shared between machines or too long for a socket's address.
     */
    public static Path folder(Path home) {
        Path real;
        try {
            real = home.toRealPath();
        } catch (IOException notMadeYet) {
            real = home;
        }
        return Path.of(
                "/tmp",
                "belay-" + fileName(Caller.processUser()),
                Ids.of(real.toString()).substring(0, HOME_DIGITS));
    }

    /** The socket of the agent of this name. */
    public static Path of(Settings settings, String node) {
        return settings.isSet(Setting.AGENT_SOCKET)
                ? settings.path(Setting.AGENT_SOCKET)
                : folder(settings.home()).resolve(fileName(node) + SUFFIX);
    }

    /** Whether this is a real folder of this user's that nobody else can enter. */
    public static boolean isPrivate(Path folder) throws IOException {
        PosixFileAttributes facts = Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        return facts.isDirectory()
                && facts.owner().getName().equals(Caller.processUser())
                && facts.permissions().equals(PosixFilePermissions.fromString("rwx------"));
    }

    /** The name itself if it is short and plain, since a socket's whole path has about 100 bytes. */
    private static String fileName(String name) {
        String plain = name.replaceAll("[^\\w.-]", "_");
        return plain.equals(name) && name.length() <= MAX_NAME
                ? name
                : plain.substring(0, Math.min(plain.length(), MAX_NAME - 9)) + "~"
                        + Ids.of(name).substring(0, 8);
    }
}
