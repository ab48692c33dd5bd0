/** {@code belay events}. */
@NullMarked
package dev.belay.cli.events;

import org.jspecify.annotations.NullMarked;
