/** The harness for tests that need Felix or processes. */
@NullMarked
package dev.belay.itests;

import org.jspecify.annotations.NullMarked;
