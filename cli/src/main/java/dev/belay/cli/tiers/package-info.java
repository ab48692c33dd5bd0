/** {@code belay tiers}. */
@NullMarked
package dev.belay.cli.tiers;

import org.jspecify.annotations.NullMarked;
