/** Runs interval policies against a trace's faults, and measures the time that jobs would have wasted. */
@NullMarked
package dev.belay.replay;

import org.jspecify.annotations.NullMarked;
