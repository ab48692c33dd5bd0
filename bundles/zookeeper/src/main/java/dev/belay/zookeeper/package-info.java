/** The ledger and membership in ZooKeeper, and a server for one machine. */
@NullMarked
package dev.belay.zookeeper;

import org.jspecify.annotations.NullMarked;
