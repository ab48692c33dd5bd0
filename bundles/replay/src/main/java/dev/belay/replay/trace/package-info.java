/** Reads failure traces: tables of faults, and logs of nodes going down and coming back. */
@NullMarked
package dev.belay.replay.trace;

import org.jspecify.annotations.NullMarked;
