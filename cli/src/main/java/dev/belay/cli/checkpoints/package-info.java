/** {@code belay checkpoints}. */
@NullMarked
package dev.belay.cli.checkpoints;

import org.jspecify.annotations.NullMarked;
