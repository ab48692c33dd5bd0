package dev.belay.replay;

import dev.belay.spi.PolicySpec;

/** A policy or a fault model, with the name and parameters that the user chose. */
public record Contestant<T>(PolicySpec spec, T instance) {}
