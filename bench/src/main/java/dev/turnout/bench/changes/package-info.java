/** A real change stream, from PostgreSQL through Debezium. */
@NullMarked
package dev.turnout.bench.changes;

import org.jspecify.annotations.NullMarked;
