package dev.turnout.storage.cassandra;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.turnout.core.TurnoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Asynchronous writes, a bounded number at a time. {@link #close} waits for them all, and fails if any did. */
public final class Writes implements AutoCloseable {
    private static final int IN_FLIGHT = 48;

    /** Cassandra warns of a batch over several partitions from these sizes on. */
    private static final int MOST_PARTITIONS = 10;

    private static final int MOST_BYTES = 5 << 10;

    /** What Cassandra counts for a row and for a cell, besides their values. */
    private static final int BYTES_PER_STATEMENT = 64;

    private final Cassandra cassandra;
    private final Semaphore slots = new Semaphore(IN_FLIGHT);
    private volatile @Nullable Throwable failure;

    /** Small writes that wait for others to the same replicas. */
    private final Map<Destination, Gathered> gathered = new HashMap<>();

    private record Destination(Set<Node> replicas, long timestamp) {}

    private static final class Gathered {
        final List<BoundStatement> statements = new ArrayList<>();
        int partitions;
        int bytes;
    }

    public Writes(Cassandra cassandra) {
        this.cassandra = cassandra;
    }

    /**
     * Sends statements about one partition, which readers then see all or none of. A request costs more than a few rows
     * do, so small ones to the same replicas share one, which may wait until {@link #dispatch}.
     */
    public void send(List<BoundStatement> statements, long timestamp) {
        send(statements, 0, timestamp);
    }

    /** @param unseen the bytes by which Cassandra's form of the values is larger than what is bound */
    void send(List<BoundStatement> statements, int unseen, long timestamp) {
        if (statements.isEmpty()) {
            return;
        }
        int bytes = unseen;
        for (int i = 0; i < statements.size() && bytes <= MOST_BYTES; i++) {
            bytes += BYTES_PER_STATEMENT;
            for (ByteBuffer value : statements.get(i).getValues()) {
                bytes += value == null ? 0 : value.remaining();
            }
        }
        Set<Node> replicas = bytes > MOST_BYTES / 2 ? Set.of() : replicasOf(statements.get(0));
        if (replicas.isEmpty()) {
            execute(statements, timestamp);
            return;
        }
        Destination destination = new Destination(replicas, timestamp);
        Gathered waiting = gathered.get(destination);
        if (waiting == null || waiting.partitions == MOST_PARTITIONS || waiting.bytes + bytes > MOST_BYTES) {
            if (waiting != null) {
                execute(waiting.statements, timestamp);
            }
            waiting = new Gathered();
            gathered.put(destination, waiting);
        }
        waiting.statements.addAll(statements);
        waiting.partitions++;
        waiting.bytes += bytes;
    }

    private Set<Node> replicasOf(BoundStatement statement) {
        ByteBuffer key = statement.getRoutingKey();
        CqlIdentifier keyspace = statement.getRoutingKeyspace();
        return key == null || keyspace == null
                ? Set.of()
                : cassandra
                        .session()
                        .getMetadata()
                        .getTokenMap()
                        .map(ring -> ring.getReplicas(keyspace, key))
                        .orElse(Set.of());
    }

    /** Sends what waits, without waiting for it. */
    public void dispatch() {
        gathered.forEach((destination, waiting) -> execute(waiting.statements, destination.timestamp));
        gathered.clear();
    }

    private void execute(List<BoundStatement> statements, long timestamp) {
        Statement<?> statement = statements.size() == 1
                ? statements.get(0)
                : BatchStatement.newInstance(BatchType.UNLOGGED, List.<BatchableStatement<?>>copyOf(statements));
        throwIfFailed();
        slots.acquireUninterruptibly();
        try {
            var unused = cassandra
                    .session()
                    .executeAsync(statement.setQueryTimestamp(timestamp).setIdempotent(true))
                    .whenComplete((result, error) -> finished(error));
        } catch (RuntimeException e) {
            finished(e);
        }
    }

    private void finished(@Nullable Throwable error) {
        if (error != null) {
            failure = error;
        }
        slots.release();
    }

    /** Waits until all that was sent is written. */
    public void flush() {
        dispatch();
        slots.acquireUninterruptibly(IN_FLIGHT);
        slots.release(IN_FLIGHT);
        throwIfFailed();
    }

    private void throwIfFailed() {
        Throwable error = failure;
        if (error != null) {
            throw new TurnoutException("a write to Cassandra failed: " + TurnoutException.describe(error), error);
        }
    }

    @Override
    public void close() {
        flush();
    }
}
