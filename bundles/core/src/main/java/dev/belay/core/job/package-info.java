/** A job's one ledger record, which says which chunks count and who may add more. Its changes are pure functions. */
@NullMarked
package dev.belay.core.job;

import org.jspecify.annotations.NullMarked;
