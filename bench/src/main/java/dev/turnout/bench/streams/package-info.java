/** The Kafka Streams contestant. */
@NullMarked
package dev.turnout.bench.streams;

import org.jspecify.annotations.NullMarked;
