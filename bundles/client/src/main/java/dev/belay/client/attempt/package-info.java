/** A Java job's attempt, from its claim to its outcome. */
@NullMarked
package dev.belay.client.attempt;

import org.jspecify.annotations.NullMarked;
