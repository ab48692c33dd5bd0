/** The fault index. All its state is in the ledger, so the bundle can be replaced at any time. */
@NullMarked
package dev.belay.faults;

import org.jspecify.annotations.NullMarked;
