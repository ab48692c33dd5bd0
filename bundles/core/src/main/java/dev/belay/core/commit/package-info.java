/** Writing a checkpoint, and committing it. */
@NullMarked
package dev.belay.core.commit;

import org.jspecify.annotations.NullMarked;
