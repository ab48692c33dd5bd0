/** What Belay's own bundles offer one another inside a node. Jobs and plug-ins do not use it. */
@Export
@Version("0.1.0")
@NullMarked
package dev.belay.runtime;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
