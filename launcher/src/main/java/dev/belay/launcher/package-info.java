/** Felix as a guest in another program's JVM, with Belay's bundles in it. */
@NullMarked
package dev.belay.launcher;

import org.jspecify.annotations.NullMarked;
