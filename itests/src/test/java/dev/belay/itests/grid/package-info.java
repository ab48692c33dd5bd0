/** The local grid, submitted jobs and the demo. */
@NullMarked
package dev.belay.itests.grid;

import org.jspecify.annotations.NullMarked;
