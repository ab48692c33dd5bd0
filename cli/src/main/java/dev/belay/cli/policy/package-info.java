/** {@code belay policy}. */
@NullMarked
package dev.belay.cli.policy;

import org.jspecify.annotations.NullMarked;
