/** The state that nodes share: the ledger, and who is up. */
@Export
@Version("0.1.0")
@NullMarked
package dev.belay.spi.cluster;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
