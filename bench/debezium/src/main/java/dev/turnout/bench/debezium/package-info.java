/** Debezium, in a JVM of its own. */
@NullMarked
package dev.turnout.bench.debezium;

import org.jspecify.annotations.NullMarked;
