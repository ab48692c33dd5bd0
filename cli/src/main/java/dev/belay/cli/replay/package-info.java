/** {@code belay replay}, and the options of every command that reads a trace. */
@NullMarked
package dev.belay.cli.replay;

import org.jspecify.annotations.NullMarked;
