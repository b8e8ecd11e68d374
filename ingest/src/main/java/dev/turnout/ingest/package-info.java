/** Supervised actors that push records into Kafka. Start at {@link dev.turnout.ingest.Pump}. */
@NullMarked
package dev.turnout.ingest;

import org.jspecify.annotations.NullMarked;
