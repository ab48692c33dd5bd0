/** The benchmarks behind {@code itests/bench}: one class per case, listed in {@link dev.belay.itests.bench.Main}. */
@NullMarked
package dev.belay.itests.bench;

import org.jspecify.annotations.NullMarked;
