package dev.turnout.sql.lower;

import dev.turnout.sql.analyse.Keys;
import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.run.Grouping;
import dev.turnout.sql.run.Outlet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one node of a plan, once it has its operators.
 *
 * @param columns what each row holds: the node's output, and perhaps more that nothing reads
 * @param level the last level of operators that the rows come through
 * @param key for each part of a key that no two rows share, the columns that equal it; null if none is known
 * @param topic that of the messages whose ids the rows bear; empty if they are of several, and null if they bear none
 * @param onlyGrows whether no row is ever withdrawn
 * @param grouping the {@code GROUP BY} whose results they are, if only filters and projections lie between
 * @param step the last node so far of the graph that {@code EXPLAIN} lists
 */
record Lowered(
        List<Attribute> columns,
        Outlet outlet,
        int level,
        @Nullable List<Set<ExprId>> key,
        @Nullable String topic,
        boolean onlyGrows,
        @Nullable Grouping grouping,
        String step) {
    /** The rows after a step that gives at most one row for each of these, and so keeps their key. */
    Lowered then(Outlet next, String nextStep) {
        return new Lowered(columns, next, level, key, topic, onlyGrows, grouping, nextStep);
    }

    /** The rows after a step that may give several for each of these, which leaves them no key. */
    Lowered multiplied(List<Attribute> nextColumns, Outlet next, String nextStep) {
        return new Lowered(nextColumns, next, level, null, topic, onlyGrows, null, nextStep);
    }

    /** These rows with exactly the given columns, each a column or an alias. */
    Lowered select(List<? extends Expression> items) {
        List<Attribute> named = items.stream()
                .map(item -> ((NamedExpression) item).toAttribute())
                .toList();
        if (items.equals(columns)) {
            return this;
        }
        List<Set<ExprId>> renamed = key == null
                ? null
                : key.stream()
                        .map(same -> IntStream.range(0, items.size())
                                .filter(i -> Trees.unaliased(items.get(i)) instanceof Attribute source
                                        && same.contains(source.exprId()))
                                .mapToObj(i -> named.get(i).exprId())
                                .collect(Collectors.toSet()))
                        .toList();
        return new Lowered(named, outlet.project(bound(items)), level, renamed, topic, onlyGrows, grouping, step);
    }

    List<Expression> bound(List<? extends Expression> expressions) {
        return expressions.stream()
                .map(expression -> RowExpressions.bound(expression, columns))
                .toList();
    }

    /** Whether no two rows have the same values of these. */
    boolean isUniqueIn(List<Expression> values) {
        return key != null
                && key.stream().allMatch(same -> values.stream()
                        .anyMatch(value ->
                                Keys.uncast(value) instanceof Attribute column && same.contains(column.exprId())));
    }

    boolean has(Expression value) {
        return Trees.list(value.references().toSeq()).stream().allMatch(column -> Trees.indexOf(columns, column) >= 0);
    }

    /** For rows that are stored or listed. A join may give two columns the same name. */
    static StructType schemaOf(List<Attribute> columns) {
        Set<String> names = new HashSet<>();
        return new StructType(IntStream.range(0, columns.size())
                .mapToObj(i -> DataTypes.createStructField(
                        columns.get(i).name().strip()
                                + (names.add(columns.get(i).name()) ? "" : "_" + i),
                        columns.get(i).dataType(),
                        true))
                .toArray(StructField[]::new));
    }
}
