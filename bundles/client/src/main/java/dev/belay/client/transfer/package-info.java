/** An attempt's traffic with its node, for Java states and files alike: saves, restores and signals. */
@NullMarked
package dev.belay.client.transfer;

import org.jspecify.annotations.NullMarked;
