/** What happens to checkpoints after their commit: flushes, sweeps and expiry. */
@NullMarked
package dev.belay.core.upkeep;

import org.jspecify.annotations.NullMarked;
