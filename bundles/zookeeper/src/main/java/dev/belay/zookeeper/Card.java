package dev.belay.zookeeper;

import dev.belay.runtime.ClusterKey;
import dev.belay.spi.cluster.Member;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;

/**
 * What a member's znode holds, sealed with the cluster key.
 *
 * @param seniority the transaction that first registered this boot; zero while that is the znode's own
 */
record Card(Member member, long seniority) {
    private static final int FORMAT = 1;

    byte[] seal(ClusterKey key) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(FORMAT);
        out.writeLong(seniority);
        out.writeUTF(member.name());
        out.writeUTF(member.role().name());
        out.writeUTF(member.domain());
        for (Map.Entry<String, String> attribute : member.attributes().entrySet()) {
            out.writeUTF(attribute.getKey());
            out.writeUTF(attribute.getValue());
        }
        return key.seal(purpose(member.boot()), bytes.toByteArray());
    }

    /** The exception's message completes "it ...". */
    static Card open(ClusterKey key, String boot, Requests.Znode znode) throws GeneralSecurityException, IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(key.open(purpose(boot), znode.data())));
        if (in.readByte() != FORMAT) {
            throw new GeneralSecurityException("was written by a newer Belay");
        }
        long seniority = in.readLong();
        String name = in.readUTF();
        Member.Role role = Member.Role.valueOf(in.readUTF());
        String domain = in.readUTF();
        Map<String, String> attributes = new HashMap<>();
        while (in.available() > 0) {
            attributes.put(in.readUTF(), in.readUTF());
        }
        return new Card(
                new Member(name, boot, role, domain, attributes),
                seniority == 0 ? znode.stat().getCzxid() : seniority);
    }

    private static String purpose(String boot) {
        return "member " + boot;
    }
}
