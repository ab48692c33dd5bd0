package dev.belay.client.attempt;

import dev.belay.api.Attempt;

/** A value that was restored, which may be null, and where from. */
record Read<T>(T value, Attempt.Origin origin) {}
