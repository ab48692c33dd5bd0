package dev.belay.hazelcast.grid;

import com.hazelcast.cluster.Address;
import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Setting;
import dev.belay.spi.cluster.Member;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where members listen: this one by its settings, the others by what they advertise. */
final class Addresses {
    /** {@code IP PORT} while the member listens, and empty once it has stopped in good order. */
    static final String ATTRIBUTE = "hazelcast.address";

    private static final Pattern FORM = Pattern.compile("([0-9a-f.:]+) (\\d{1,5})");
    private static final int MAX_PORT = 65535;
    private static final int PROBE_MILLIS = 1000;

    private Addresses() {}

    /** A visitor takes any free port, since an agent on its machine may read the same settings. */
    static InetSocketAddress own(NodeContext node) {
        String host = node.settings().text(Setting.NODE_ADDRESS);
        int port =
                node.self().role() == Member.Role.VISITOR ? 0 : node.settings().number(Setting.NODE_PORT);
        if (port > MAX_PORT) {
            throw new BelayException(
                    Reason.INVALID, "node.port is " + port + "; use 1 to 65535, or 0 for any free port");
        }
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved() || address.getAddress().isAnyLocalAddress()) {
            throw new BelayException(
                    Reason.INVALID,
                    "node.address '" + host
                            + "' does not name one address; set it to the address at which other nodes reach this one");
        }
        return address;
    }

    static String text(Address address) {
        return address.getHost().replaceFirst("%.*", "") + " " + address.getPort();
    }

    static Optional<Address> of(Member member) {
        Matcher form = FORM.matcher(member.attributes().getOrDefault(ATTRIBUTE, ""));
        try {
            return form.matches()
                    ? Optional.of(new Address(InetAddress.getByName(form.group(1)), Integer.parseInt(form.group(2))))
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    /** Whether the machine answers that nothing listens there. Silence is not a refusal. */
    static boolean refuses(Address address) {
        try (Socket socket = new Socket()) {
            socket.connect(address.getInetSocketAddress(), PROBE_MILLIS);
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }
}
