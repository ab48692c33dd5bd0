/** What a plug-in implements. Policies are pure functions: no clock, no I/O and no state. */
@Export
@Version("0.1.0")
@NullMarked
package dev.belay.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
