package dev.turnout.bench.streams;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Gathers a view's changed rows for a moment, then sends them asynchronously, in one batch for each partition. */
final class RowSink<V> implements Processor<String, V, Void, Void> {
    private static final Duration LINGER = Duration.ofMillis(20);

    private final Cassandra cassandra;
    private final Writes writes;

    private final Rows<V> rows;
    private final Map<Cell, Map<String, RowChange>> pending = new HashMap<>();

    /** Gives the rows of a table's entry. A row that is gone is null. */
    interface Rows<V> {
        void of(String key, V value, BiConsumer<Cell, @Nullable ViewRow> out);
    }

    RowSink(Cassandra cassandra, Rows<V> rows) {
        this.cassandra = cassandra;
        this.writes = new Writes(cassandra);

        this.rows = rows;
    }

    @Override
    public void init(ProcessorContext<Void, Void> context) {
        context.schedule(LINGER, PunctuationType.WALL_CLOCK_TIME, now -> send());
    }

    @Override
    public void process(Record<String, V> record) {
        rows.of(record.key(), record.value(), (cell, row) -> pending.computeIfAbsent(
                        new Cell(cell.view(), cell.scope(), ""), scope -> new HashMap<>())
                .put(cell.key(), new RowChange(requireNonNullElse(row, new ViewRow(cell.key(), 0, "")), row == null)));
    }

    private void send() {
        if (!pending.isEmpty()) {
            long micros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
            ViewWriter writer = ViewWriter.realtime(cassandra, writes, StreamsViews.GENERATION, micros);
            pending.forEach(
                    (scope, changes) -> writer.rows(scope.view(), scope.scope(), List.copyOf(changes.values())));
            pending.clear();
            writes.dispatch();
        }
    }
}
