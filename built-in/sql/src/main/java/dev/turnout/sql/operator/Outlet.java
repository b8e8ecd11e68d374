package dev.turnout.sql.operator;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Rejected;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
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
        readers.forEach(reader -> reader.accept(row, times, out));
    }

    /**
     * The same rows, for a view: whatever it then does with one of them costs no other view anything.
     *
     * @param topic that of the messages whose ids the rows bear; null if they bear none
     */
    public Outlet into(String view, StructType schema, @Nullable String topic) {
        Outlet next = new Outlet();
        feed((row, times, out) -> out.isolated(
                view,
                why -> Rejected.of(
                        why,
                        row.toJson(schema),
                        topic == null || !Tuple.isOfMessage(row.id())
                                ? Origin.unknown(0)
                                : Tuple.originOf(row.id(), topic)),
                times,
                isolated -> {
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

    /** One row for each item of the longest list, with one more column for each list. */
    public Outlet explode(List<Expression> lists) {
        Outlet next = new Outlet();
        feed((row, times, out) -> {
            List<Object[]> items = lists.stream()
                    .map(list -> row.evaluate(list) instanceof org.apache.spark.sql.catalyst.util.ArrayData array
                            ? array.toObjectArray(((ArrayType) list.dataType()).elementType())
                            : new Object[0])
                    .toList();
            IntStream.range(
                            0,
                            items.stream().mapToInt(list -> list.length).max().orElse(0))
                    .forEach(i -> next.accept(
                            row.plus(
                                    "#" + Tuple.padded(i, 7),
                                    items.stream()
                                            .map(list -> i < list.length ? list[i] : null)
                                            .toArray()),
                            times,
                            out));
        });
        return next;
    }

    /** One row for each window that holds a row's time, with its start and its end as two more columns. */
    public Outlet window(Expression time, long size, long advance) {
        Outlet next = new Outlet();
        feed((row, times, out) -> {
            if (row.evaluate(time) instanceof Long millis && Math.abs(millis) < Long.MAX_VALUE / 2) {
                Budget.current().spend(ROW_STEPS * (size / advance), "WINDOW");
                for (long start = millis - Math.floorMod(millis, advance); start + size > millis; start -= advance) {
                    next.accept(row.plus("", new Object[] {start, start + size}), times, out);
                }
            }
        });
        return next;
    }
}
