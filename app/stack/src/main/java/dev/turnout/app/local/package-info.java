/** The local stack: a real Kafka broker, a real Cassandra node and the pipeline, each in a JVM of its own. Start at {@link dev.turnout.app.local.Supervisor}. */
@NullMarked
package dev.turnout.app.local;

import org.jspecify.annotations.NullMarked;
