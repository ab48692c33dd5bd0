/** The node agent: one node for all of a machine's jobs, behind a Unix socket. */
@NullMarked
package dev.belay.launcher.agent;

import org.jspecify.annotations.NullMarked;
