/** The stages of a micro-batch: from Kafka through the stateful steps to Cassandra. Start at {@link dev.turnout.speed.steps.StreamingViews}. */
@NullMarked
package dev.turnout.speed.steps;

import org.jspecify.annotations.NullMarked;
