package dev.belay.client.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.api.BelayException;
import dev.belay.api.BelayException.Reason;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** One message: on the socket, a byte for the kind, four for the body's length, and the body. */
public record Frame(Kind kind, ByteBuffer body) {
    /** Raise this with any change to frames, or to the types that the served interfaces carry. */
    public static final int VERSION = 1;

    /** The session that a caller asks for to get a new one, and the handle that stands for a service. */
    public static final long NONE = 0;

    /** A kind's number is its position. The first two keep their numbers and bodies in every version. */
    public enum Kind {
        /** The first frame each way: the version, and the session. */
        HELLO,
        /** A reply: the reason, and the message. */
        FAILURE,
        /** A handle, an interface, a method, and its arguments. */
        CALL,
        /** An upload's handle, a part, a chunk's index, and the bytes. It gets no reply. */
        WRITE,
        /** A reply: the encoded result. */
        VALUE,
        /** A reply: a new handle, or {@link #NONE} for an empty optional. */
        HANDLE,
        /** A reply: raw bytes. */
        BYTES
    }

    public static Frame hello(long session) {
        return new Frame(
                Kind.HELLO,
                ByteBuffer.allocate(12).putInt(VERSION).putLong(session).flip());
    }

    /** The session that a greeting names. Fails as {@code INVALID} if it is of another version. */
    public long session() throws ProtocolException {
        int version = expect(Kind.HELLO).getInt();
        if (version != VERSION) {
            throw new BelayException(
                    Reason.INVALID,
                    "the agent and its caller speak protocol versions " + VERSION + " and " + version
                            + "; use the same release of Belay for both");
        }
        return body.getLong();
    }

    public static Frame failure(RuntimeException e) {
        String reason = e instanceof BelayException refused
                ? refused.reason().name()
                : e instanceof IllegalArgumentException ? "argument" : "state";
        String message = e instanceof BelayException || e instanceof IllegalArgumentException
                ? String.valueOf(e.getMessage())
                : "the agent failed: " + e;
        return new Frame(Kind.FAILURE, pack(0, text(reason), text(message)).flip());
    }

    /** The body, if this is of the kind. A failure is thrown as the exception that it was. */
    public ByteBuffer expect(Kind expected) throws ProtocolException {
        if (kind == expected) {
            return body;
        }
        if (kind != Kind.FAILURE) {
            throw new ProtocolException("expected " + expected + ", not " + kind);
        }
        String reason = nextText(body);
        String message = nextText(body);
        throw switch (reason) {
            case "argument" -> new IllegalArgumentException(message);
            case "state" -> new IllegalStateException(message);
            default -> new BelayException(Reason.valueOf(reason), message);
        };
    }

    static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }

    /** The pieces, each after its length, in a buffer with {@code spare} bytes left to fill. */
    static ByteBuffer pack(int spare, byte[]... pieces) {
        int size = spare;
        for (byte[] piece : pieces) {
            size += Integer.BYTES + piece.length;
        }
        ByteBuffer packed = ByteBuffer.allocate(size);
        for (byte[] piece : pieces) {
            packed.putInt(piece.length).put(piece);
        }
        return packed;
    }

    /** The next piece of a body, without a copy. */
    static ByteBuffer next(ByteBuffer body) throws ProtocolException {
        int length = body.remaining() < Integer.BYTES ? -1 : body.getInt();
        if (length < 0 || length > body.remaining()) {
            throw new ProtocolException("a frame is cut short");
        }
        ByteBuffer piece = body.slice(body.position(), length);
        body.position(body.position() + length);
        return piece;
    }

    public static String nextText(ByteBuffer body) throws ProtocolException {
        return UTF_8.decode(next(body)).toString();
    }
}
