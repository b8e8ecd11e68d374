package dev.turnout.engine;

import dev.turnout.core.flow.Keyed;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.cassandra.ViewWriter;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Writes one task's rows to Cassandra as they come, and gives what the next stage needs of them. All are written before
 * this iterator ends, so a list is never ahead of its rows.
 */
public final class RowWriter implements Iterator<Tuple2<String, byte[]>> {
    private static final int ROWS_AT_A_TIME = 4000;

    private final Iterator<Changed> rows;
    private final ViewWriter writer;
    private final Onward onward;
    private final Deque<Keyed> ready = new ArrayDeque<>();
    private @Nullable Changed ahead;

    /** A row's new value, and whether it may be new to its scope. */
    public record Changed(Cell cell, RowChange change, boolean added) implements Serializable {}

    /** Says what the next stage gets of some rows of one scope. */
    public interface Onward {
        List<Keyed> of(Cell scope, List<RowChange> changes, int added);
    }

    /** The rows of a scope should come together, as they do from a sorted partition */
    public RowWriter(Iterator<Changed> rows, ViewWriter writer, Onward onward) {
        this.rows = rows;
        this.writer = writer;
        this.onward = onward;
        ahead = rows.hasNext() ? rows.next() : null;
    }

    @Override
    public boolean hasNext() {
        while (ready.isEmpty() && ahead != null) {
            writeSomeOf(ahead.cell);
        }
        if (ready.isEmpty()) {
            writer.flush();
        }
        return !ready.isEmpty();
    }

    private void writeSomeOf(Cell scope) {
        List<RowChange> changes = new ArrayList<>();
        int added = 0;
        long characters = 0;
        while (ahead != null
                && ahead.cell.scope().equals(scope.scope())
                && ahead.cell.view().equals(scope.view())
                && changes.size() < ROWS_AT_A_TIME
                && characters < ViewRow.MOST_BYTES / 3) {
            changes.add(ahead.change);
            added += ahead.added ? 1 : 0;
            characters += ahead.change.last().json().length();
            ahead = rows.hasNext() ? rows.next() : null;
        }
        writer.rows(scope.view(), scope.scope(), changes);
        ready.addAll(onward.of(scope, changes, added));
    }

    @Override
    public Tuple2<String, byte[]> next() {
        Keyed next = hasNext() ? ready.remove() : ready.element();
        return new Tuple2<>(next.key(), next.value());
    }
}
