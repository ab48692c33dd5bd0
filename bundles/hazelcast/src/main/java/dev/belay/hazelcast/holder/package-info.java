/** The memory that a node lends: where chunks lie, and who may have how much. */
@NullMarked
package dev.belay.hazelcast.holder;

import org.jspecify.annotations.NullMarked;
