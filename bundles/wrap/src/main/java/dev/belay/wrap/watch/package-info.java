/** Decides when a running program's files form a set that it could restart from. */
@NullMarked
package dev.belay.wrap.watch;

import org.jspecify.annotations.NullMarked;
