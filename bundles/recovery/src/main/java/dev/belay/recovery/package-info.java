/** The stock recovery handlers. */
@NullMarked
package dev.belay.recovery;

import org.jspecify.annotations.NullMarked;
