/** {@code belay agent}. */
@NullMarked
package dev.belay.cli.agent;

import org.jspecify.annotations.NullMarked;
