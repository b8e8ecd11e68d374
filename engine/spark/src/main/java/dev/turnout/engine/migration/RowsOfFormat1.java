package dev.turnout.engine.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.trend.Counts;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.handover.Generation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Format 1 sealed only its batch table. A row of its trends held six buckets, and its index had no totals. This adds the
 * seals, and each trend's rows in today's form, so that the generation is served until a batch run replaces it.
 */
final class RowsOfFormat1 {
    private static final int OLD_PERIOD = 6;

    private RowsOfFormat1() {}

    static void upgrade(Cassandra cassandra, Generation generation) {
        ViewReader rows = new ViewReader(cassandra, generation);
        if (rows.get(ViewReader.SEAL, ViewReader.SEAL, ViewReader.SEAL).isEmpty()) {
            return;
        }
        ViewWriter.seal(cassandra, generation);
        try (Writes writes = new Writes(cassandra)) {
            ViewWriter writer = ViewWriter.batch(cassandra, writes, generation);
            for (Trend trend : generation.trends()) {
                IntStream.range(0, ViewReader.RANGES)
                        .boxed()
                        .flatMap(rows::stored)
                        .map(ViewReader.Stored::cell)
                        .filter(cell -> cell.view().equals(trend.index().name()))
                        .flatMap(entry -> periodsOf(trend, Trend.period(entry.scope()))
                                .mapToObj(period -> Map.entry(entry.key(), period)))
                        .distinct()
                        .toList()
                        .forEach(scope -> convert(
                                trend,
                                rows,
                                scope.getKey(),
                                scope.getValue(),
                                (cell, row) -> writer.rows(cell.view(), cell.scope(), List.of(RowChange.to(row)))));
            }
        }
    }

    /** Today's periods whose rows hold some of an old period's buckets. */
    static LongStream periodsOf(Trend trend, long old) {
        return LongStream.rangeClosed(
                old * OLD_PERIOD / trend.period(),
                (old * OLD_PERIOD + OLD_PERIOD - 1 + trend.reach()) / trend.period());
    }

    /** Gives a scope's rows for one of today's periods, and its entry in the index. */
    static void convert(Trend trend, Rows rows, String scope, long period, BiConsumer<Cell, ViewRow> out) {
        long start = period * trend.period();
        long first = start - trend.reach();
        List<String> old = LongStream.rangeClosed(
                        Math.max(0, first) / OLD_PERIOD, (start + trend.period() - 1) / OLD_PERIOD)
                .mapToObj(each -> Trend.scope(scope, each))
                .toList();
        long[] totals = new long[trend.reach() + trend.period()];
        LongAdder checksum = new LongAdder();
        rows.scanTogether(trend.shape().name(), old, ofKey -> {
            long[] values = new long[totals.length];
            ofKey.forEach((name, row) -> {
                long slot = Trend.period(name) * OLD_PERIOD - first;
                for (JsonNode count : row.columns().path("counts")) {
                    if (slot >= 0 && slot < values.length) {
                        values[(int) slot] = count.asLong();
                    }
                    slot++;
                }
            });
            Arrays.setAll(totals, i -> totals[i] + values[i]);
            String key = ofKey.values().iterator().next().key();
            Counts counts = new Counts(-trend.reach(), values);
            long sum = LongStream.of(values).sum();
            if (sum > 0) {
                checksum.add(counts.checksum(key, start));
                out.accept(
                        new Cell(trend.shape().name(), Trend.scope(scope, period), key),
                        trend.shape().row(key, sum, List.of(counts.column())));
            }
        });
        if (LongStream.of(totals).sum() > 0) {
            out.accept(
                    new Cell(trend.index().name(), Trend.scope(Scopes.WORLD, period), scope),
                    trend.index().row(scope, checksum.sum(), List.of(0, new Counts(-trend.reach(), totals).column())));
        }
    }
}
