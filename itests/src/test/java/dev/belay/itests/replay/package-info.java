/** {@code belay replay}, as users run it. */
@NullMarked
package dev.belay.itests.replay;

import org.jspecify.annotations.NullMarked;
