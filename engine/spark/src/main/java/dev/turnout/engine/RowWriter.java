package dev.turnout.engine;

import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.cassandra.ViewWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one task's rows to Cassandra, some thousands at a time, and tells of each lot. */
public final class RowWriter {
    private static final int ROWS_AT_A_TIME = 4000;

    private final ViewWriter writer;
    private final Listener listener;
    private List<RowChange> lot = new ArrayList<>();
    private @Nullable Cell scope;
    private int added;
    private long characters;

    /** A row's new value, and whether it may be new to its scope. */
    public record Changed(Cell cell, RowChange change, boolean added) implements Serializable {}

    /** Told of some rows of one scope, and how many of them may be new to it. */
    public interface Listener {
        void sent(Cell scope, List<RowChange> changes, int added);
    }

    public RowWriter(ViewWriter writer, Listener listener) {
        this.writer = writer;
        this.listener = listener;
    }

    /** The rows of a scope should come together, as they do when they are sorted. */
    public void add(Cell cell, RowChange change, boolean mayBeNew) {
        if (scope == null
                || !scope.scope().equals(cell.scope())
                || !scope.view().equals(cell.view())
                || lot.size() == ROWS_AT_A_TIME
                || characters >= ViewRow.MOST_BYTES / 3) {
            send();
            scope = cell;
        }
        lot.add(change);
        added += mayBeNew ? 1 : 0;
        characters += change.last().json().length();
    }

    /** Sends the rows that wait, without waiting for Cassandra. */
    public void send() {
        if (scope != null && !lot.isEmpty()) {
            writer.rows(scope.view(), scope.scope(), lot);
            listener.sent(scope, lot, added);
        }
        lot = new ArrayList<>();
        added = 0;
        characters = 0;
    }

    /** Waits until all rows are written. A task ends with this, so that no list is ahead of its rows. */
    public void finish() {
        send();
        writer.flush();
    }
}
