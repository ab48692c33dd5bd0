/** The stock pairing policies. All keep partners as far apart in domains as they can be, and move few of them. */
@NullMarked
package dev.belay.pairing;

import org.jspecify.annotations.NullMarked;
