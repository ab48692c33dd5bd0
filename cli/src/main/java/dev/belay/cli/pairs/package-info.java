/** {@code belay pairs}. */
@NullMarked
package dev.belay.cli.pairs;

import org.jspecify.annotations.NullMarked;
