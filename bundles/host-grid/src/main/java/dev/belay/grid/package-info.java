/**
 * The built-in host. Each submission is one ledger record, and every step is a conditional write to it, so any node may
 * die at any moment, and two that both take themselves for the coordinator do no harm.
 */
@NullMarked
package dev.belay.grid;

import org.jspecify.annotations.NullMarked;
