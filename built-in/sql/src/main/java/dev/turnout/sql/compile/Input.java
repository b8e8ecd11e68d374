package dev.turnout.sql.compile;

import dev.turnout.sql.operator.Outlet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * The rows that a query's {@code FROM}, joins and {@code WHERE} give.
 *
 * @param visible the columns that {@code *} stands for
 * @param keys for each key column, the columns that are known to equal it
 * @param joinKeys likewise for the last join's equality; empty without a join
 * @param time the column {@code ROWTIME} of the first stream or table; -1 if it has none
 */
record Input(
        Expressions columns,
        List<Integer> visible,
        List<List<Expression>> keys,
        List<List<Expression>> joinKeys,
        int time,
        Relation.Kind kind,
        int level,
        Outlet rows,
        String step) {

    /** @param view the one that reads it */
    static Input of(Relation relation, String alias, String view) {
        Expressions columns = Expressions.over(alias, relation.schema());
        return new Input(
                columns,
                IntStream.range(0, relation.visible()).boxed().toList(),
                relation.keys().stream()
                        .map(key -> List.of(columns.column(key)))
                        .toList(),
                List.of(),
                relation.schema().size() > relation.visible() ? relation.visible() : -1,
                relation.kind(),
                relation.level(),
                relation.rows().into(view, relation.schema(), relation.topic()),
                relation.step());
    }

    /** A stream's rows are withdrawn only by a join, which raises the level. */
    boolean onlyGrows() {
        return kind == Relation.Kind.STREAM && level == 0;
    }

    /** The same, with more columns, after one more step. */
    Input then(List<Expressions.Field> more, Relation.Kind nextKind, Outlet next, String nextStep) {
        return new Input(columns.plus(more), visible, keys, joinKeys, time, nextKind, level, next, nextStep);
    }
}
