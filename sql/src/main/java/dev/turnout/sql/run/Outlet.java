package dev.turnout.sql.run;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Rejected;
import dev.turnout.sql.expression.Costs;
import dev.turnout.sql.expression.Windows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Hands a relation's rows to all that read it. */
public final class Outlet implements Inlet {
    private static final long serialVersionUID = 1;

    /** What one more row costs of a view's budget. */
    private static final int ROW_STEPS = 16;

    private final List<Inlet> readers = new ArrayList<>();

    public void feed(Inlet reader) {
        readers.add(reader);
    }

    public boolean isRead() {
        return !readers.isEmpty();
    }

    @Override
    public void accept(Tuple row, long times, Tallies out) {
        for (Inlet reader : readers) {
            reader.accept(row, times, out);
        }
    }

    /**
     * The same rows, for a view: whatever it then does with one of them costs no other view anything.
     *
     * @param topic that of the messages whose ids the rows bear; null if they bear none
     */
    public Outlet into(String view, StructType schema, @Nullable String topic) {
        Outlet next = new Outlet();
        feed((row, times, out) ->
                out.isolated(view, why -> Rejected.of(why, row.toJson(schema), row.origin(topic)), times, isolated -> {
                    // Another view may have made many rows of one message, each with a copy of its longest text.
                    long steps = ROW_STEPS;
                    for (Object value : row.values()) {
                        steps += Costs.size(value) / ROW_STEPS;
                    }
                    Budget.current().spend(steps, "reading its rows");
                    next.accept(row, times, isolated);
                }));
        return next;
    }

    /** The rows that pass. */
    public Outlet where(@Nullable Expression condition) {
        Outlet next = new Outlet();
        feed((row, times, out) -> {
            if (row.passes(condition)) {
                next.accept(row, times, out);
            }
        });
        return next;
    }

    public Outlet project(List<Expression> columns) {
        Outlet next = new Outlet();
        feed((row, times, out) -> next.accept(row.project(columns), times, out));
        return next;
    }

    /** The same rows, with more at the end of each id, so that they differ from those that they are put with. */
    public Outlet marked(String suffix) {
        Outlet next = new Outlet();
        feed((row, times, out) -> next.accept(new Tuple(row.id() + suffix, row.values()), times, out));
        return next;
    }

    /** Passes every row on, and lists as a reject each in which a column is NULL. */
    public Outlet expecting(int column, String cause) {
        Outlet next = new Outlet();
        feed((row, times, out) -> {
            if (row.values()[column] == null) {
                Budget.current().fail(cause);
            }
            next.accept(row, times, out);
        });
        return next;
    }

    /**
     * Each row once for each that {@code EXPLODE}, or its like, makes of it, with that one's columns.
     *
     * @param outer whether a row of which it makes none is kept, with NULLs
     */
    public Outlet generate(Expression generator, StructType columns, boolean outer) {
        Outlet next = new Outlet();
        feed((row, times, out) -> {
            int made = 0;
            if (row.evaluate(generator) instanceof scala.collection.TraversableOnce<?> results) {
                for (var items = results.toIterator(); items.hasNext(); made++) {
                    InternalRow item = (InternalRow) items.next();
                    Object[] values = new Object[columns.size()];
                    Arrays.setAll(
                            values,
                            i -> item == null || item.isNullAt(i)
                                    ? null
                                    : InternalRow.copyValue(item.get(i, columns.fields()[i].dataType())));
                    Budget.current().spend(ROW_STEPS, "EXPLODE");
                    next.accept(row.plus("#" + Tuple.padded(made, 7), values), times, out);
                }
            }
            if (made == 0 && outer) {
                next.accept(row.plus("#" + Tuple.padded(0, 7), new Object[columns.size()]), times, out);
            }
        });
        return next;
    }

    /** One row for each window that holds a row's time, with its start and its end as two more columns.
     *
     * @param byPanes whether to give the one pane that holds it instead
     */
    public Outlet window(Expression time, Windows windows, boolean byPanes) {
        Windows given = byPanes ? windows.panes() : windows;
        Outlet next = new Outlet();
        feed((row, times, out) -> {
            if (!(row.evaluate(time) instanceof Long millis && Windows.canHold(millis))) {
                Budget.current().fail("WINDOW: the row has no ROWTIME that a window can hold");
                return;
            }
            Budget.current().spend(ROW_STEPS * (windows.size() / windows.advance()), "WINDOW");
            given.startsAround(
                    millis, start -> next.accept(row.plus("", new Object[] {start, start + given.size()}), times, out));
        });
        return next;
    }
}
