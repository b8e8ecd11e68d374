package dev.turnout.speed;

import dev.turnout.core.flow.Keyed;
import dev.turnout.core.flow.Revision;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.view.Cell;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.engine.RowWriter;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.handover.Generation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.streaming.MicroBatchExecution;
import org.apache.spark.sql.streaming.GroupState;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The stateful steps of the query. Spark calls each once for every key of its initial state, with no values.
 */
final class Steps implements Serializable {
    private static final long serialVersionUID = 1;

    private final StateSteps steps;
    private final ScopeSteps scopes;
    private final TopicRows topicRows;
    private final Generation generation;
    private final Connector connector;
    private transient @Nullable ViewReader reader;

    private record SparkState(GroupState<byte[]> state) implements StateSteps.State {
        @Override
        public byte @Nullable [] get() {
            return state.exists() ? state.get() : null;
        }

        @Override
        public void set(byte @Nullable [] value) {
            if (value == null) {
                state.remove();
            } else {
                state.update(value);
            }
        }
    }

    Steps(StateSteps steps, TopicRows topicRows, Generation generation, Connector connector) {
        this.topicRows = topicRows;
        scopes = new ScopeSteps(steps.flow(), steps.horizon(), generation.topDepth());
        this.steps = steps;
        this.generation = generation;
        this.connector = connector;
    }

    Frames.Packing toward(int level) {
        return output -> steps.toward(level, output);
    }

    /** Per entity at level 0, and per key of an operator at the others. */
    Iterator<Revision> revise(int level, String key, Iterator<byte[]> values, GroupState<byte[]> state) {
        return values.hasNext() ? steps.step(level, key, values, new SparkState(state)) : Collections.emptyIterator();
    }

    /** Per row: adds the differences to its sum, and gives its new value. */
    Iterator<RowWriter.Changed> row(String id, Iterator<byte[]> differences, GroupState<byte[]> state) {
        if (!differences.hasNext()) {
            return Collections.emptyIterator();
        }
        Cell cell = Cell.of(id);
        boolean added = !state.exists();
        return Frames.map(
                steps.row(cell, differences, new SparkState(state)).entrySet().iterator(),
                change -> new RowWriter.Changed(change.getKey(), change.getValue(), added));
    }

    /** Per task of the row step: writes its rows, and passes on the candidates, and the rows of output topics. */
    Iterator<Tuple2<String, byte[]>> write(Iterator<RowWriter.Changed> rows) {
        Cassandra cassandra = connector.openUntilTaskEnds();
        return new RowWriter(
                rows,
                ViewWriter.realtime(cassandra, new Writes(cassandra), generation, microBatch()),
                (scope, changes, added) -> {
                    List<Keyed> onward = new ArrayList<>(scopes.candidates(scope, changes, added));
                    onward.addAll(topicRows.toward(scope, changes));
                    return onward;
                });
    }

    /** Per scope: ranks its candidates, and gives encoded {@link ScopeUpdate}s. */
    Iterator<byte[]> scope(String id, Iterator<byte[]> candidates, GroupState<byte[]> state) {
        if (TopicRows.isOne(id)) {
            return topicRows.arrange(id, candidates);
        }
        Cell scope = Cell.of(id);
        return scopes.rank(scope, candidates, new SparkState(state), microBatch(), out -> {
                    reader().scan(scope.view(), scope.scope(), out);
                    reader().requireSealed();
                })
                .map(list -> List.of(new ScopeUpdate(scope.view(), scope.scope(), List.of(), list).toBytes()))
                .orElse(List.of())
                .iterator();
    }

    private static long microBatch() {
        return Long.parseLong(TaskContext.get().getLocalProperty(MicroBatchExecution.BATCH_ID_KEY()));
    }

    /** Each task has its own copy of this object. */
    private ViewReader reader() {
        if (reader == null) {
            reader = new ViewReader(connector.openUntilTaskEnds(), generation);
        }
        return reader;
    }
}
