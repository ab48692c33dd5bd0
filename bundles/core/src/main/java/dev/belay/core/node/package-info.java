/** What the core needs of the node around it. */
@NullMarked
package dev.belay.core.node;

import org.jspecify.annotations.NullMarked;
