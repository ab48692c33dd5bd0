/** The command's frame, the launcher and the agent. */
@NullMarked
package dev.belay.itests.launch;

import org.jspecify.annotations.NullMarked;
