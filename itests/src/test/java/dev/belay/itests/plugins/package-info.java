/** Hot swap and the fault index. */
@NullMarked
package dev.belay.itests.plugins;

import org.jspecify.annotations.NullMarked;
