/** {@code belay nodes}. */
@NullMarked
package dev.belay.cli.nodes;

import org.jspecify.annotations.NullMarked;
