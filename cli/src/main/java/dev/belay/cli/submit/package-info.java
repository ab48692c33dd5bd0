/** {@code belay submit}. */
@NullMarked
package dev.belay.cli.submit;

import org.jspecify.annotations.NullMarked;
