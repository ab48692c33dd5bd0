package dev.belay.hazelcast;

import dev.belay.runtime.ClusterKey;
import dev.belay.runtime.Ids;
import dev.belay.runtime.NodeContext;
import dev.belay.runtime.Setting;
import dev.belay.runtime.Settings;
import dev.belay.spi.cluster.Member;
import dev.belay.spi.cluster.Membership;
import dev.belay.spi.cluster.Subscription;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A membership that the members of one test share in memory. */
public final class Cluster {
    public final List<String> evicted = new CopyOnWriteArrayList<>();

    private final ClusterKey key = new ClusterKey(Ids.randomBytes(32));
    private final Map<String, Member> members = new LinkedHashMap<>();
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();

    /** A member in a domain of its own. */
    public Seat join(String name, Member.Role role) {
        return join(name, role, name);
    }

    public synchronized Seat join(String name, Member.Role role, String domain) {
        Member member = new Member(name, Ids.random(), role, domain, Map.of());
        members.put(member.boot(), member);
        watchers.forEach(Runnable::run);
        return new Seat(member);
    }

    /** One member's view. */
    public final class Seat implements Membership {
        /** While set, it sees no other member. */
        public volatile boolean blind;

        private final Member first;
        private Settings settings = Settings.load(Path.of("target/no-home"), Map.of());

        private Seat(Member first) {
            this.first = first;
        }

        public Seat with(Setting setting, String value) {
            settings = settings.with(setting, value);
            return this;
        }

        public NodeContext context() {
            return new NodeContext(settings, first, key);
        }

        public void leave() {
            synchronized (Cluster.this) {
                members.remove(first.boot());
            }
            watchers.forEach(Runnable::run);
        }

        @Override
        public Member self() {
            synchronized (Cluster.this) {
                return members.getOrDefault(first.boot(), first);
            }
        }

        @Override
        public List<Member> members() {
            synchronized (Cluster.this) {
                return blind ? List.of(self()) : List.copyOf(members.values());
            }
        }

        @Override
        public boolean trusted() {
            return !blind;
        }

        @Override
        public void advertise(String name, String value) {
            synchronized (Cluster.this) {
                Map<String, String> attributes = new HashMap<>(self().attributes());
                attributes.put(name, value);
                members.replace(
                        first.boot(), new Member(first.name(), first.boot(), first.role(), first.domain(), attributes));
            }
            watchers.forEach(Runnable::run);
        }

        @Override
        public void evict(String boot) {
            evicted.add(boot);
        }

        @Override
        public Subscription watch(Runnable changed) {
            watchers.add(changed);
            return () -> watchers.remove(changed);
        }
    }
}
