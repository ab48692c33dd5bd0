/** The {@code belay} command. Each subcommand has a package of its own. */
@NullMarked
package dev.belay.cli;

import org.jspecify.annotations.NullMarked;
