/** The agent's socket: where it is, what crosses it, and the caller's end. */
@NullMarked
package dev.belay.client.agent;

import org.jspecify.annotations.NullMarked;
