/** {@code belay local}: a grid of processes on this machine. */
@NullMarked
package dev.belay.cli.local;

import org.jspecify.annotations.NullMarked;
