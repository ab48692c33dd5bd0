/** Values as bytes: the little-endian stream, and codecs that are derived from a type. */
@NullMarked
package dev.belay.client.codec;

import org.jspecify.annotations.NullMarked;
