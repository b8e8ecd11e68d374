package dev.turnout.storage.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.turnout.core.settings.CassandraSettings;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turnout's keyspace. Statements name it {@code turnout}, whatever the settings call it. */
public final class Cassandra implements AutoCloseable {
    private static final int FIRST_PAGE_ROWS = 200;
    private static final int MOST_PAGE_ROWS = 5000;
    private static final long PAGE_BYTES = 8 << 20;

    private final CassandraSettings settings;
    private final Supplier<CqlSession> connect;
    private final Map<String, PreparedStatement> prepared = new ConcurrentHashMap<>();
    private @Nullable CqlSession session;

    /** Connects at first use, so that a layer can start while Cassandra is down. */
    public Cassandra(CassandraSettings settings, Supplier<CqlSession> connect) {
        this.settings = settings;
        this.connect = connect;
    }

    public static Cassandra forLayers(CassandraSettings settings) {
        return new Cassandra(settings, () -> Sessions.open(settings, false));
    }

    public static Cassandra forCommand(CassandraSettings settings) {
        return new Cassandra(settings, () -> Sessions.open(settings, true));
    }

    public CassandraSettings settings() {
        return settings;
    }

    public synchronized CqlSession session() {
        if (session == null) {
            session = connect.get();
        }
        return session;
    }

    public PreparedStatement prepare(String cql) {
        return prepared.computeIfAbsent(cql, text -> session()
                .prepare(SimpleStatement.newInstance(inKeyspace(text)).setIdempotent(!text.contains(" IF "))));
    }

    /** A value of type text, as it goes over the wire. */
    static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    public ResultSet execute(String cql, Object... values) {
        return session().execute(prepare(cql).bind(values));
    }

    /**
     * Starts a read at once, and waits for each page only when the iterator needs it. Cassandra pages by rows, which
     * may be large, so each page is sized by the bytes of the one before.
     */
    public Iterator<Row> read(String cql, Object... values) {
        return readAmong(1, cql, values);
    }

    /** The same, for one of so many reads that are open at once, and share the memory of a few. */
    Iterator<Row> readAmong(int reads, String cql, Object... values) {
        long mostRows = Math.max(FIRST_PAGE_ROWS, Math.min(MOST_PAGE_ROWS, 4L * MOST_PAGE_ROWS / reads));
        BoundStatement statement = prepare(cql).bind(values).setPageSize(FIRST_PAGE_ROWS);
        CompletionStage<AsyncResultSet> first = session().executeAsync(statement);
        return new Iterator<>() {
            private @Nullable AsyncResultSet page;
            private long rows = FIRST_PAGE_ROWS;

            @Override
            public boolean hasNext() {
                AsyncResultSet current =
                        page == null ? first.toCompletableFuture().join() : page;
                while (current.remaining() == 0 && current.hasMorePages()) {
                    var last = current.getExecutionInfo();
                    rows = Math.max(
                            1, Math.min(mostRows, rows * PAGE_BYTES / Math.max(1, last.getResponseSizeInBytes())));
                    current = session()
                            .executeAsync(statement
                                    .setPagingState(last.getPagingState())
                                    .setPageSize((int) rows))
                            .toCompletableFuture()
                            .join();
                }
                page = current;
                return current.remaining() > 0;
            }

            @Override
            public Row next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return requireNonNull(requireNonNull(page).one());
            }
        };
    }

    /** Runs DDL or TRUNCATE, which can take much longer than a read. */
    public void alter(String cql) {
        new SchemaChanges(session(), settings.timeout()).run(inKeyspace(cql));
    }

    /** Empties a table; false, with nothing done, if a node is away. */
    public boolean truncate(String table) {
        return new SchemaChanges(session(), settings.timeout()).truncate(inKeyspace(" turnout." + table));
    }

    public Nodes nodes() {
        return new Nodes(session());
    }

    /** Has a node that missed a change of schema fetch it, and tells whether there was one. */
    public boolean mendSchema() {
        return new SchemaChanges(session(), settings.timeout()).mend(inKeyspace(" turnout.formats"));
    }

    private String inKeyspace(String cql) {
        return cql.replace(" turnout.", " \"" + settings.keyspace() + "\".");
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.close();
        }
    }
}
