/** What a job calls. */
@Export
@Version("0.1.0")
@NullMarked
package dev.belay.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
