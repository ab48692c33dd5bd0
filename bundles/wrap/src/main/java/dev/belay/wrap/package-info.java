/** Protects a program that writes its own restart files. {@link dev.belay.wrap.Run} is the way in. */
@NullMarked
package dev.belay.wrap;

import org.jspecify.annotations.NullMarked;
