/** The Hazelcast member, and calls between members. No other package touches Hazelcast. */
@NullMarked
package dev.belay.hazelcast.grid;

import org.jspecify.annotations.NullMarked;
