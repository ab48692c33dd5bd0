/** What the ledger and the checkpoint store share: a root folder that may vanish. */
@NullMarked
package dev.belay.disk;

import org.jspecify.annotations.NullMarked;
