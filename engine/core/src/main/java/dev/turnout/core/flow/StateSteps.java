package dev.turnout.core.flow;

import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.Operator;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.RowMaker;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The speed layer's stateful steps up to the rows, for one key each. State holds what is warm and what has changed since
 * the cut. For any other key they ask the cold store, so a record of any age finds what it changes.
 */
public record StateSteps(Flow flow, Horizon horizon, Cold entities, Cold sums) implements Serializable {
    /** What the batch layer left out of the initial state. It never changes. */
    public interface Cold extends Serializable {
        byte @Nullable [] get(String key);
    }

    /** One key's streaming state. */
    public interface State {
        byte @Nullable [] get();

        /** Null removes it. */
        void set(byte @Nullable [] value);
    }

    /** Whether a key is an entity's or an operator's, and so is for {@link #revise}. */
    public boolean revises(String key) {
        return Flow.isEntity(key) || flow.isOperators(key);
    }

    /** Applies all of a micro-batch's values for such a key. */
    public Revision revise(String key, Iterator<byte[]> values, State state) {
        return Flow.isEntity(key)
                ? entity(key, values, state)
                : operator(flow.operatorOf(key).orElseThrow(), key, values, state);
    }

    /** Merges an entity's new parts into it, and says how its facts changed. */
    private Revision entity(String key, Iterator<byte[]> parts, State state) {
        byte[] stored = state.get();
        stored = stored == null ? entities.get(key) : stored;
        Entity<?> entity = flow.merged(key, parts);
        List<Object> before = List.of();
        if (stored != null) {
            Entity<?> known = flow.reader().entity(key, stored);
            before = known.facts(key);
            entity = known.absorb(entity);
        }
        state.set(entity.completed().toBytes());
        return Revision.between(before, entity.facts(key));
    }

    /** Adds differences to an operator's tally, and says what that changes further on. */
    private Revision operator(Operator operator, String id, Iterator<byte[]> differences, State state) {
        Sum change = Sum.merge(differences);
        if (change.tally().isZero()) {
            return Revision.of(List.of());
        }

        Sum sum = stored(id, true, state);
        Revision revision = Revision.of(flow.apply(operator, Cell.of(id).key(), sum.tally(), change.tally()));

        // Whatever the operator has passed on of the change is added up later, so a change that is kept must stay as it
        // is.
        if (sum.tally().isZero() && !operator.prunes()) {
            sum = change;
        } else {
            sum.add(change.tally(), 1, false);
            operator.prune(sum.tally());
        }
        store(id, sum, true, state);
        return revision;
    }

    private Sum stored(String id, boolean mayBeCold, State state) {
        byte[] stored = state.get();
        stored = stored == null && mayBeCold ? cold(id) : stored;
        return stored == null ? new Sum() : Sum.of(stored);
    }

    /** The cold store is the batch run's, so it has only the first edition of a view. */
    private byte @Nullable [] cold(String id) {
        return flow.editionOf(id) == 0 ? sums.get(id) : null;
    }

    /** A zero stays in state while the cold store has the key, or the next change would start from that again. */
    private void store(String id, Sum sum, boolean mayBeCold, State state) {
        boolean needless = sum.tally().isZero() && !(mayBeCold && cold(id) != null);
        state.set(needless ? null : sum.toBytes());
    }

    /** Adds differences to a row's sum, and gives what a reader could tell of it: its new value, and its reject. */
    public Map<Cell, RowChange> row(Cell cell, Iterator<byte[]> differences, State state) {
        Sum sum = Sum.merge(differences);
        if (sum.tally().isZero() || flow.isAside(cell.view())) {
            return Map.of();
        }
        RowMaker view = flow.view(cell.view());
        boolean mayBeCold = view.hasRowPerEntity() || view.isCold(cell.scope(), horizon);
        String id = cell.id();
        Sum before = stored(id, mayBeCold, state);
        sum.add(before.tally(), 1, before.cold());
        view.prune(sum.tally());
        store(id, sum, mayBeCold, state);
        RowMaker.Outcome now = flow.outcome(cell, sum);
        // If it was hidden before too, there is nothing to withdraw.
        RowChange change = now.row() != null
                ? RowChange.to(now.row())
                : flow.row(cell, before).map(RowChange::withdrawing).orElse(null);
        Map<Cell, RowChange> own = change == null ? Map.of() : Map.of(cell, change);
        Map<Cell, ViewRow> listed = before.tally().isZero() ? Map.of() : flow.rejects(cell, before);
        Map<Cell, ViewRow> rejects = now.reject() == null ? Map.of() : OwnViews.rowsOfGroup(now.reject());
        if (listed.equals(rejects)) {
            return own;
        }
        Map<Cell, RowChange> all = new HashMap<>(own);
        listed.forEach((place, reject) -> all.put(place, RowChange.withdrawing(reject)));
        rejects.forEach((place, reject) -> all.put(place, RowChange.to(reject)));
        return all;
    }
}
