/** The disk tier: chunks in immutable packs. */
@NullMarked
package dev.belay.disk.store;

import org.jspecify.annotations.NullMarked;
