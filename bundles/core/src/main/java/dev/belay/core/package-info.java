/** The components through which the core serves jobs. */
@NullMarked
package dev.belay.core;

import org.jspecify.annotations.NullMarked;
