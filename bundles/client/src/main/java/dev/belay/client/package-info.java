/** The job's side of Belay. */
@NullMarked
package dev.belay.client;

import org.jspecify.annotations.NullMarked;
