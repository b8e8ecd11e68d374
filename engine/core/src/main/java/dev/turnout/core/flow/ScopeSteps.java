package dev.turnout.core.flow;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Ranking, in both layers. Each task that writes rows picks its {@link #candidates}, and one task for each scope then
 * {@link #rank}s those. The batch layer does so from no state, which leaves the speed layer's first.
 */
public record ScopeSteps(Flow flow, Horizon horizon, int topDepth) implements Serializable {
    /**
     * What the ranking needs to know of some of a scope's changed rows, by {@link Cell#scopeId}.
     *
     * @param added how many of them may be new to the scope
     */
    public List<Keyed> candidates(Cell scope, List<RowChange> changes, int added) {
        if (scope.view().equals(OwnViews.REJECTS.name())) {
            return GroupTotals.differences(changes);
        }
        Trend trend = flow.plan().trend(scope.view());
        if (trend == null) {
            int depth = depthOf(scope);
            return depth == 0
                    ? List.of()
                    : List.of(new Keyed(scope.scopeId(), Wire.bytes(Leaders.Changes.of(depth, changes)::write)));
        }
        if (flow.view(scope.view()).isCold(scope.scope(), horizon)) {
            return List.of();
        }
        if (scope.view().equals(trend.shape().name())) {
            return List.of(new Keyed(scope.scopeId(), counted(false, changes, added)));
        }
        String counts = trend.shape().name();
        long period = Trend.period(scope.scope());
        return changes.stream()
                .map(totals -> new Keyed(
                        new Cell(counts, Trend.scope(totals.key(), period), "").scopeId(),
                        counted(true, List.of(totals), 0)))
                .toList();
    }

    private static byte[] counted(boolean totals, List<RowChange> changes, int added) {
        return Wire.bytes(out -> {
            out.writeBoolean(totals);
            out.writeVarInt(added, true);
            Wire.writeAll(out, changes, change -> change.write(out));
        });
    }

    private int depthOf(Cell scope) {
        return flow.view(scope.view()).shape().depth(topDepth);
    }

    /**
     * Updates a scope's state, and gives its list if that has changed.
     *
     * @param scan gives every row of the scope, with the changes
     */
    public Optional<ListChange> rank(
            Cell scope,
            Iterator<byte[]> candidates,
            StateSteps.State state,
            long microBatch,
            Consumer<Consumer<ViewRow>> scan) {
        if (!candidates.hasNext()) {
            return Optional.empty();
        }
        if (scope.view().equals(OwnViews.GROUP_TOTALS)) {
            return Optional.of(GroupTotals.add(candidates, state));
        }
        Trend trend = flow.plan().trend(scope.view());
        return trend == null
                ? top(depthOf(scope), candidates, state, microBatch, scan)
                : shortlist(trend, candidates, state, scan);
    }

    /** The state is the micro-batch in which the top last changed, and the leaders. */
    private static Optional<ListChange> top(
            int depth,
            Iterator<byte[]> candidates,
            StateSteps.State state,
            long microBatch,
            Consumer<Consumer<ViewRow>> scan) {
        byte[] stored = state.get();
        Input in = stored == null ? null : new Input(stored);
        long since = in == null ? -1 : in.readLong();
        Leaders leaders = in == null ? new Leaders(depth) : Leaders.read(in);
        List<ViewRow> before = leaders.top();
        leaders.apply(candidates, scan);
        ListChange change = ListChange.between(before, leaders.top(), since);
        boolean changed = !change.ranks().isEmpty();
        byte[] updated = Wire.bytes(out -> {
            out.writeLong(changed ? microBatch : since);
            leaders.write(out);
        });
        if (!Arrays.equals(stored, updated)) {
            state.set(updated);
        }
        return changed ? Optional.of(change) : Optional.empty();
    }

    /** The state is the most rows that the scope can have, and if that is more than a few, the list. */
    private Optional<ListChange> shortlist(
            Trend trend, Iterator<byte[]> candidates, StateSteps.State state, Consumer<Consumer<ViewRow>> scan) {
        byte[] stored = state.get();
        Input in = stored == null ? null : new Input(stored);
        long before = in == null ? 0 : in.readLong();
        boolean listed = in != null && before > Shortlist.FEW_ROWS;
        long rows = before;
        // Most scopes stay small, and then their candidates need no reading.
        List<Input> unread = new ArrayList<>();
        Shortlist list = in != null && listed ? Shortlist.read(trend, in) : null;
        while (candidates.hasNext()) {
            byte[] next = candidates.next();
            Input header = new Input(next, 1, next.length - 1);
            rows += header.readVarInt(true);
            unread.add(new Input(next));
            if (rows > Shortlist.FEW_ROWS) {
                list = list == null ? new Shortlist(trend, topDepth) : list;
                for (Input each : unread) {
                    take(each, list);
                }
                unread.clear();
            }
        }
        long after = rows;
        Shortlist kept = list;
        if (kept != null && !listed && before > 0) {
            scan.accept(row -> kept.put(row.key(), row));
        }
        byte[] value = kept == null ? new byte[0] : Wire.bytes(kept::write);
        if (kept != null || after != before) {
            state.set(Wire.bytes(out -> {
                out.writeLong(after);
                out.writeBytes(value);
            }));
        }
        return kept == null ? Optional.empty() : Optional.of(new ListChange(value, new BitSet(), -1));
    }

    private static void take(Input candidates, Shortlist list) {
        boolean totals = candidates.readBoolean();
        candidates.readVarInt(true);
        for (RowChange change : Wire.readAll(candidates, () -> RowChange.read(candidates))) {
            if (totals) {
                list.total(change.row());
            } else {
                list.put(change.key(), change.row());
            }
        }
    }
}
