/** The wrapped program's processes, as Linux shows them under {@code /proc}. */
@NullMarked
package dev.belay.wrap.process;

import org.jspecify.annotations.NullMarked;
