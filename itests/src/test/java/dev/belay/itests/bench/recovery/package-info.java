/** The benchmarks in which processes are killed. */
@NullMarked
package dev.belay.itests.bench.recovery;

import org.jspecify.annotations.NullMarked;
