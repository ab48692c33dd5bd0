/** The ledger in a folder that many processes, on many machines, share without locks. */
@NullMarked
package dev.belay.disk.ledger;

import org.jspecify.annotations.NullMarked;
