/** The default fault model. */
@NullMarked
package dev.belay.interval.hazard;

import org.jspecify.annotations.NullMarked;
