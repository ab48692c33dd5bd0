/** Installs, chooses and guards policies. */
@NullMarked
package dev.belay.plugins;

import org.jspecify.annotations.NullMarked;
