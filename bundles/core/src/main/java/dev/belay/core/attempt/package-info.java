/** Claiming a job, and the lease that follows. */
@NullMarked
package dev.belay.core.attempt;

import org.jspecify.annotations.NullMarked;
