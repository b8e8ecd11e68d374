package dev.turnout.bench.flink;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * Upserts rows as Turnout writes its own: a key's last value only, in asynchronous batches for one partition each.
 * A row that is gone is empty.
 */
record CassandraRows(int port, String keyspace, int keyColumns) implements Sink<Row> {
    private static final int SHARDS = 8;
    private static final int ROWS_PER_FLUSH = 4000;
    private static final int IN_FLIGHT = 48;

    @Override
    public SinkWriter<Row> createWriter(WriterInitContext context) {
        return new Writer();
    }

    private final class Writer implements SinkWriter<Row> {
        private final CqlSession session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .withLocalDatacenter("datacenter1")
                .withKeyspace(keyspace)
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(30))
                        .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                        .build())
                .build();
        private final PreparedStatement insert =
                session.prepare("INSERT INTO peer_rows (shard, row_key, columns) VALUES (?, ?, ?)");
        private final Map<String, String> pending = new HashMap<>();
        private final Deque<CompletableFuture<?>> sent = new ArrayDeque<>();

        Writer() {
            // The contest starts when the first of these is ready for rows.
            session.execute(
                    "INSERT INTO peer_rows (shard, row_key, columns) VALUES (-1, ?, '')",
                    Long.toString(System.currentTimeMillis()));
        }

        @Override
        public void write(Row row, Context context) {
            boolean gone = row.getKind() == RowKind.DELETE || row.getKind() == RowKind.UPDATE_BEFORE;
            pending.put(text(row, keyColumns), gone ? "" : text(row, row.getArity()));
            if (pending.size() == ROWS_PER_FLUSH) {
                send();
            }
        }

        private void send() {
            Map<Integer, List<BatchableStatement<?>>> byShard = new HashMap<>();
            pending.forEach((key, columns) -> {
                int shard = Math.floorMod(key.hashCode(), SHARDS);
                byShard.computeIfAbsent(shard, same -> new ArrayList<>()).add(insert.bind(shard, key, columns));
            });
            pending.clear();
            byShard.values().forEach(rows -> {
                awaitAllBut(IN_FLIGHT);
                sent.add(session.executeAsync(BatchStatement.newInstance(BatchType.UNLOGGED, rows))
                        .toCompletableFuture());
            });
        }

        private void awaitAllBut(int most) {
            while (sent.size() > most) {
                sent.remove().join();
            }
        }

        @Override
        public void flush(boolean endOfInput) {
            send();
            awaitAllBut(0);
        }

        @Override
        public void close() {
            session.close();
        }
    }

    private static String text(Row row, int columns) {
        return IntStream.range(0, columns)
                .mapToObj(row::getField)
                .map(value -> String.valueOf(
                        value instanceof LocalDateTime time
                                ? time.toInstant(ZoneOffset.UTC).toEpochMilli()
                                : value))
                .collect(joining("|"));
    }
}
