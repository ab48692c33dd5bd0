/** The stock interval policies. Each is a pure function, and none is exported. */
@NullMarked
package dev.belay.interval;

import org.jspecify.annotations.NullMarked;
