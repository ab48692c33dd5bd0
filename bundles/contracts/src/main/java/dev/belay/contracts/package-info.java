/** One abstract suite for each SPI, which the test of every implementation extends. */
@NullMarked
package dev.belay.contracts;

import org.jspecify.annotations.NullMarked;
