/** {@code belay jobs}. */
@NullMarked
package dev.belay.cli.jobs;

import org.jspecify.annotations.NullMarked;
