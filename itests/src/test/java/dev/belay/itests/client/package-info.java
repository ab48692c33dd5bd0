/** Java jobs in processes of their own, with real kills. */
@NullMarked
package dev.belay.itests.client;

import org.jspecify.annotations.NullMarked;
