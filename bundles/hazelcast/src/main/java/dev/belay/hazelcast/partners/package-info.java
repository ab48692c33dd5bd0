/** Who holds whose checkpoints: the pairing policy's answer for the members that are up, shared through the ledger. */
@NullMarked
package dev.belay.hazelcast.partners;

import org.jspecify.annotations.NullMarked;
