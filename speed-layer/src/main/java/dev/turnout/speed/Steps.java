package dev.turnout.speed;

import dev.turnout.core.Wire;
import dev.turnout.core.entity.Horizon;
import dev.turnout.core.flow.Cell;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.flow.Revision;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.View;
import dev.turnout.core.view.ViewRow;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.Generation;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.streaming.MicroBatchExecution;
import org.apache.spark.sql.streaming.GroupState;
import org.jspecify.annotations.Nullable;

/**
 * The three stateful steps of the query. Spark calls each once for every key of its initial state, with no values.
 */
final class Steps implements Serializable {
    private static final long serialVersionUID = 1;

    private final Flow flow;
    private final Horizon horizon;
    private final Generation generation;
    private final Connector connector;
    private transient @Nullable ViewReader reader;

    Steps(Flow flow, Horizon horizon, Generation generation, Connector connector) {
        this.flow = flow;
        this.horizon = horizon;
        this.generation = generation;
        this.connector = connector;
    }

    /** Per entity: merges its new parts, and says how its facts changed. */
    Iterator<Revision> entity(Iterator<byte[]> parts, GroupState<byte[]> state) {
        if (!parts.hasNext()) {
            return Collections.emptyIterator();
        }
        Flow.Advance advance = flow.advance(state.exists() ? state.get() : null, parts, horizon);
        if (advance.state() != null) {
            state.update(advance.state());
        }
        return List.of(advance.revision()).iterator();
    }

    /** Per row: adds the differences to its sum, and gives its new value, by scope. */
    Iterator<Keyed> row(String id, Iterator<byte[]> differences, GroupState<byte[]> state) {
        Tally difference = Sum.merge(differences).tally();
        if (difference.isZero()) {
            return Collections.emptyIterator();
        }
        Cell cell = Cell.of(id);
        View<?> view = flow.view(cell.view());
        boolean cold = view.isCold(cell.scope(), horizon);
        Sum sum = state.exists() ? Sum.of(state.get()) : new Sum();
        if (cold && !state.exists()) {
            reader().batchRow(cell).ifPresent(row -> sum.add(view.thaw(row), 1, false));
        }
        sum.add(difference, 1, false);
        if (sum.tally().isZero() && !cold) {
            state.remove();
        } else {
            state.update(sum.toBytes());
        }
        ViewRow row = view.row(cell.key(), sum.tally()).orElse(null);
        if (row == null) {
            sum.add(difference, -1, false);
            if (view.row(cell.key(), sum.tally()).isEmpty()) {
                // It was hidden before too, so there is nothing to withdraw.
                return Collections.emptyIterator();
            }
        }
        return List.of(new Keyed(cell.scopeId(), Wire.bytes(new RowChange(cell.key(), row)::write)))
                .iterator();
    }

    /** Per scope: keeps its leaders, and gives encoded {@link ScopeUpdate}s. */
    Iterator<byte[]> scope(String id, Iterator<byte[]> runs, GroupState<byte[]> state) {
        Cell scope = Cell.of(id);
        int depth = flow.view(scope.view()).shape().depth(generation.topDepth());
        long microBatch = Long.parseLong(TaskContext.get().getLocalProperty(MicroBatchExecution.BATCH_ID_KEY()));
        return Frames.map(
                new ScopeStep(
                        scope, depth, microBatch, runs, state, out -> reader().scan(scope.view(), scope.scope(), out)),
                ScopeUpdate::toBytes);
    }

    /** Each task has its own copy of this object. */
    private ViewReader reader() {
        if (reader == null) {
            reader = new ViewReader(connector.openUntilTaskEnds(), generation);
        }
        return reader;
    }
}
