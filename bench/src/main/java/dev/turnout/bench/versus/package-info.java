/** Turnout against Kafka Streams, and against the limit. */
@NullMarked
package dev.turnout.bench.versus;

import org.jspecify.annotations.NullMarked;
