/** Typed, sealed records on top of the ledger. */
@NullMarked
package dev.belay.core.records;

import org.jspecify.annotations.NullMarked;
