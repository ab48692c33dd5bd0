/** A replay's results, for people. */
@NullMarked
package dev.belay.replay.report;

import org.jspecify.annotations.NullMarked;
