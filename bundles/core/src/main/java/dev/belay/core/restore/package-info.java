/** Reading a checkpoint from whichever copy is whole. */
@NullMarked
package dev.belay.core.restore;

import org.jspecify.annotations.NullMarked;
