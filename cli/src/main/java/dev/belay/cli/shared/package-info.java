/** What several subcommands need: the node, and ways to print. */
@NullMarked
package dev.belay.cli.shared;

import org.jspecify.annotations.NullMarked;
