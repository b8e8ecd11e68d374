package dev.turnout.sql.compile;

import dev.turnout.sql.dialect.Select;
import dev.turnout.sql.operator.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Compiles one {@code JOIN} of a chain.
 *
 * @param topic that of the stream which the chain starts with; null if it starts with a table
 */
record Joins(
        SqlPlan plan,
        Select select,
        Select.Join clause,
        String view,
        String name,
        JoinChain chain,
        @Nullable String topic) {
    Input join(Input left, Relation table) {
        if (table.kind() == Relation.Kind.STREAM) {
            throw clause.place()
                    .error(
                            left.kind() == Relation.Kind.STREAM
                                    ? "a stream-stream join is not supported: declare " + table.name()
                                            + " as a table, or aggregate it into one"
                                    : "a table cannot be joined with a stream: name the stream first");
        }
        String alias = clause.table().alias();
        if (left.columns().fields().stream().anyMatch(field -> field.qualifier().equalsIgnoreCase(alias))) {
            throw clause.table().name().error(alias + " is in this query already: give it an alias");
        }
        int width = left.columns().fields().size();
        StructField[] fields = table.schema().fields();
        Expressions both = left.columns()
                .plus(IntStream.range(0, fields.length)
                        .mapToObj(i -> new Expressions.Field(
                                alias,
                                i < table.visible() ? fields[i].name() : alias + "_" + fields[i].name(),
                                fields[i].dataType()))
                        .toList());
        List<Expression> leftKey = new ArrayList<>();
        List<Expression> rightKey = new ArrayList<>();
        split(both.condition(clause.on(), select.dialect()), width, leftKey, rightKey);
        List<List<Expression>> tableKeys = table.keys().stream()
                .map(key -> List.of(both.column(width + key)))
                .toList();
        boolean leftUnique = left.kind().isKeyed() && covers(leftKey, left.keys());
        boolean rightUnique = table.kind().isKeyed() && covers(rightKey, tableKeys);
        List<List<Expression>> keys = new ArrayList<>();
        left.keys().forEach(same -> keys.add(withEqual(same, leftKey, rightKey)));
        if (left.kind().isKeyed() && !rightUnique) {
            keys.addAll(tableKeys);
        }
        BitSet kept = kept(both, keys, left.time());
        Join join = new Join(
                view,
                name,
                Math.max(left.level(), table.level()),
                new Join.Side(left.columns().schema(), leftKey, kept.get(0, width), leftUnique),
                new Join.Side(
                        table.schema(),
                        rightKey.stream().map(part -> shifted(part, width)).toList(),
                        kept.get(width, width + fields.length),
                        rightUnique),
                clause.outer());
        left.rows().feed(join.inlet(true));
        table.rows().into(view, table.schema(), null).feed(join.inlet(false));
        plan.add(join::addTo);
        chain.add(join, width, width + fields.length, clause.outer());
        String step = plan.step(
                name,
                "JOIN",
                (clause.outer() ? "left, on " : "on ") + clause.on().text(),
                left.step(),
                table.step());
        Relation.Kind kind = rightUnique || !left.kind().isKeyed()
                ? left.kind()
                : table.kind().isKeyed() ? Relation.Kind.TABLE : Relation.Kind.LIST;
        return new Input(
                both,
                Stream.concat(
                                left.visible().stream(),
                                IntStream.range(width, width + table.visible()).boxed())
                        .toList(),
                keys,
                leftKey.stream()
                        .map(part -> withEqual(List.of(uncast(part)), leftKey, rightKey))
                        .toList(),
                left.time(),
                kind,
                join.level(),
                join.results().into(view, both.schema(), topic),
                step);
    }

    private void split(Expression condition, int width, List<Expression> leftKey, List<Expression> rightKey) {
        if (condition instanceof And and) {
            split(and.left(), width, leftKey, rightKey);
            split(and.right(), width, leftKey, rightKey);
            return;
        }
        if (condition instanceof EqualTo equal) {
            Set<Boolean> first = sides(equal.left(), width);
            Set<Boolean> second = sides(equal.right(), width);
            if (first.size() == 1 && second.size() == 1 && !first.equals(second)) {
                leftKey.add(Outputs.requireColumn(clause.on(), first.contains(true) ? equal.left() : equal.right()));
                rightKey.add(first.contains(true) ? equal.right() : equal.left());
                return;
            }
        }
        throw clause.on().error("a join is on equalities between its two sides; any other condition goes in WHERE");
    }

    private static Set<Boolean> sides(Expression bound, int width) {
        return ordinals(bound).map(ordinal -> ordinal < width).collect(Collectors.toSet());
    }

    static Stream<Integer> ordinals(Expression bound) {
        return Expressions.each(bound).filter(BoundReference.class::isInstance).map(column -> ((BoundReference) column)
                .ordinal());
    }

    static Expression shifted(Expression bound, int by) {
        return Expressions.rewrite(
                bound,
                node -> node instanceof BoundReference column
                        ? Optional.of(new BoundReference(column.ordinal() - by, node.dataType(), true))
                        : Optional.empty());
    }

    /** A whole number that is only widened stays as distinct as it was. */
    private static Expression uncast(Expression bound) {
        return bound instanceof Cast cast
                        && cast.child().dataType() instanceof IntegralType
                        && cast.dataType() instanceof LongType
                ? cast.child()
                : bound;
    }

    private static boolean covers(List<Expression> joined, List<List<Expression>> keys) {
        return keys.stream().allMatch(same -> same.stream()
                .anyMatch(key -> joined.stream().anyMatch(part -> uncast(part).semanticEquals(key))));
    }

    /** After an inner join, the other side's half of an equality can stand for a key too. */
    private List<Expression> withEqual(List<Expression> same, List<Expression> leftKey, List<Expression> rightKey) {
        return Stream.concat(
                        same.stream(),
                        IntStream.range(0, leftKey.size())
                                .filter(i -> !clause.outer()
                                        && same.stream().anyMatch(uncast(leftKey.get(i))::semanticEquals))
                                .mapToObj(i -> uncast(rightKey.get(i))))
                .toList();
    }

    private BitSet kept(Expressions both, List<List<Expression>> keys, int time) {
        Predicate<String> mentioned = select.mentions();
        BitSet kept = new BitSet();
        IntStream.range(0, both.fields().size())
                .filter(i -> i == time || mentioned.test(both.fields().get(i).name()))
                .forEach(kept::set);
        keys.stream().flatMap(List::stream).flatMap(Joins::ordinals).forEach(kept::set);
        return kept;
    }
}
