/** Where chunks are kept. A store holds sealed bytes and has no protocol; nothing that it returns is trusted. */
@Export
@Version("0.1.0")
@NullMarked
package dev.belay.spi.store;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
