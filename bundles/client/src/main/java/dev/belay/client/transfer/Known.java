package dev.belay.client.transfer;

import dev.belay.node.Part;

/** A part of the checkpoint that changes are relative to. */
record Known(Part part, Prints prints) {}
