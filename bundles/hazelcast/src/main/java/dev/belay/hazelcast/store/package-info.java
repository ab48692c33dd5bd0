/** The memory tier's {@code CheckpointStore}: commands to a holder, here or on another member. */
@NullMarked
package dev.belay.hazelcast.store;

import org.jspecify.annotations.NullMarked;
