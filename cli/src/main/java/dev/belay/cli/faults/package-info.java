/** {@code belay faults}. */
@NullMarked
package dev.belay.cli.faults;

import org.jspecify.annotations.NullMarked;
