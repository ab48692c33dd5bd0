/** A folder's files as a checkpoint: choosing them, saving them and bringing them back. */
@NullMarked
package dev.belay.wrap.files;

import org.jspecify.annotations.NullMarked;
