/** {@code belay run} with real programs and real kills, on the folder ledger. */
@NullMarked
package dev.belay.itests.wrap;

import org.jspecify.annotations.NullMarked;
