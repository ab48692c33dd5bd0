/** Sealed chunks, and the manifests that list them. */
@NullMarked
package dev.belay.core.chunk;

import org.jspecify.annotations.NullMarked;
