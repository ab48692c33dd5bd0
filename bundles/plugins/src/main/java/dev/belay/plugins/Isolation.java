package dev.belay.plugins;

import java.util.Collection;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Keeps what a plug-in exports to itself. Otherwise a new version could be wired to the old one's classes, and run
 * them, and removing a plug-in could restart another bundle.
 */
final class Isolation implements ResolverHook {
    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        candidates.removeIf(candidate -> !candidate.getRevision().equals(requirement.getRevision())
                && candidate.getRevision().getBundle().getLocation().startsWith(Whiteboard.INSTALLED));
    }

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> candidates) {
        candidates.clear();
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void end() {}
}
