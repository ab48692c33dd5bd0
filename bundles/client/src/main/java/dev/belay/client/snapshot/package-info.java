/** The off-heap copy of a state, which lets the job go on while its checkpoint is sent. */
@NullMarked
package dev.belay.client.snapshot;

import org.jspecify.annotations.NullMarked;
