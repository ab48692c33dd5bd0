/** {@code belay grid}, and both ends of a submitted job's journey: its task on a node, and its collection. */
@NullMarked
package dev.belay.cli.grid;

import org.jspecify.annotations.NullMarked;
