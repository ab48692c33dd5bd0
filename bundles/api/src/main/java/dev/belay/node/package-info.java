/** How a job or a command reaches its node: by direct calls, or the same calls over the agent's socket. */
@Export
@Version("0.1.0")
@NullMarked
package dev.belay.node;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
