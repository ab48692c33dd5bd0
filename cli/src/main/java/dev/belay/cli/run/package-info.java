/** {@code belay run}. */
@NullMarked
package dev.belay.cli.run;

import org.jspecify.annotations.NullMarked;
