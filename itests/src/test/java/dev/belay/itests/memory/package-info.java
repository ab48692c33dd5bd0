/** The memory tier and its pairing, across processes. */
@NullMarked
package dev.belay.itests.memory;

import org.jspecify.annotations.NullMarked;
