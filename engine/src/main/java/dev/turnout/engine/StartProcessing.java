package dev.turnout.engine;

import dev.turnout.storage.kafka.Offsets;

/** From the batch actor to the realtime actor: this generation is built, so start the queries at its cut. */
public record StartProcessing(long generation, Offsets cut) {}
