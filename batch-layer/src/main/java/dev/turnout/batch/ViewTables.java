package dev.turnout.batch;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.view.Cell;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.engine.RowWriter;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.handover.Generation;
import java.io.Serializable;
import java.util.Iterator;
import java.util.Optional;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.FlatMapGroupsFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Fills a generation's tables with its rows and its lists, on the executors. */
record ViewTables(ScopeSteps steps, Generation generation, Connector connector) implements Serializable {
    /** Spark hands it from one function to the next within a task, so it is never serialised. */
    public record Ranked(String id, byte[] state, byte @Nullable [] list) implements Serializable {}

    private static final class NewState implements StateSteps.State {
        private byte @Nullable [] value;

        @Override
        public byte @Nullable [] get() {
            return value;
        }

        @Override
        public void set(byte @Nullable [] changed) {
            value = changed;
        }
    }

    /** Writes to Cassandra as the result is evaluated, which is the state of each ranked scope. */
    Dataset<Tuple2<String, byte[]>> write(Dataset<Tuple2<String, byte[]>> sums) {
        var candidates = sums.flatMap(
                        (FlatMapFunction<Tuple2<String, byte[]>, RowWriter.Changed>) this::row, Frames.ROWS)
                .mapPartitions(
                        (MapPartitionsFunction<RowWriter.Changed, Tuple2<String, byte[]>>) this::writeRows,
                        Frames.KEYED);
        return Frames.byKey(candidates)
                .flatMapGroups(
                        (FlatMapGroupsFunction<String, Tuple2<String, byte[]>, Ranked>) this::rank,
                        Encoders.javaSerialization(Ranked.class))
                .mapPartitions((MapPartitionsFunction<Ranked, Tuple2<String, byte[]>>) this::writeLists, Frames.KEYED);
    }

    private Iterator<RowWriter.Changed> row(Tuple2<String, byte[]> sum) {
        return Frames.map(
                steps.flow()
                        .served(Cell.of(sum._1()), Sum.of(sum._2()))
                        .entrySet()
                        .iterator(),
                row -> new RowWriter.Changed(row.getKey(), RowChange.to(row.getValue()), true));
    }

    /** Gives the candidates for each scope's list. */
    private Iterator<Tuple2<String, byte[]>> writeRows(Iterator<RowWriter.Changed> rows) {
        return new Emitter<>() {
            private final RowWriter writer =
                    new RowWriter(writer(), (scope, changes, added) -> steps.candidates(scope, changes, added)
                            .forEach(candidate -> emit(new Tuple2<>(candidate.key(), candidate.value()))));

            @Override
            protected boolean advance() {
                if (!rows.hasNext()) {
                    writer.finish();
                    return false;
                }
                RowWriter.Changed row = rows.next();
                writer.add(row.cell(), row.change(), row.added());
                return true;
            }
        };
    }

    private Iterator<Ranked> rank(String id, Iterator<Tuple2<String, byte[]>> candidates) {
        NewState state = new NewState();
        byte[] list = steps.rank(Cell.of(id), Frames.values(candidates), state, -1, out -> {
                    throw new IllegalStateException("a scope without state has no rows but its changes");
                })
                .map(change -> change.value())
                .orElse(null);
        return Optional.ofNullable(state.value).map(value -> new Ranked(id, value, list)).stream()
                .iterator();
    }

    private Iterator<Tuple2<String, byte[]>> writeLists(Iterator<Ranked> scopes) {
        ViewWriter writer = writer();
        return Frames.map(scopes, ranked -> {
            Cell scope = Cell.of(ranked.id);
            if (ranked.list != null) {
                writer.list(scope.view(), scope.scope(), ranked.list);
            }
            if (!scopes.hasNext()) {
                writer.flush();
            }
            return new Tuple2<>(ranked.id, ranked.state);
        });
    }

    private ViewWriter writer() {
        Cassandra cassandra = connector.openUntilTaskEnds();
        return ViewWriter.batch(cassandra, new Writes(cassandra), generation);
    }
}
