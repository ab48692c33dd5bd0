/** Counts the double failures that pairing policies would have met on a trace. */
@NullMarked
package dev.belay.replay.pairs;

import org.jspecify.annotations.NullMarked;
