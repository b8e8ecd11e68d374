package dev.turnout.sql.instant;

import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.run.Tuple;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** A join of any kind. Its equalities only narrow the pairs down: the whole condition is tested on each. */
final class HashJoin {
    private static final int ENTRY_BYTES = 120;

    private final Evaluator evaluator;
    private final Join join;
    private final List<Attribute> left;
    private final List<Attribute> right;
    private final List<Expression> leftKey = new ArrayList<>();
    private final List<Expression> rightKey = new ArrayList<>();

    /** For each part of the key, whether NULL equals NULL. */
    private final List<Boolean> nullSafe = new ArrayList<>();

    /** Whether a NULL key may pair with any row, as it does for {@code NOT IN}. */
    private boolean nullIsWild;

    HashJoin(Evaluator evaluator, Join join) {
        this.evaluator = evaluator;
        this.join = join;
        left = Trees.list(join.left().output());
        right = Trees.list(join.right().output());
        List<Expression> parts = Trees.optional(join.condition()).stream()
                .flatMap(Trees::conjuncts)
                .toList();
        parts.forEach(this::addKey);
        if (leftKey.isEmpty()) {
            parts.stream()
                    .filter(part -> part instanceof Or or
                            && or.right() instanceof IsNull unknown
                            && unknown.child().semanticEquals(or.left())
                            && or.left() instanceof EqualTo)
                    .findFirst()
                    .ifPresent(part -> {
                        nullIsWild = true;
                        addKey(((Or) part).left());
                    });
        }
    }

    private void addKey(Expression part) {
        if (!(part instanceof EqualTo || part instanceof EqualNullSafe)
                || Typed.isNested(part.children().head().dataType())) {
            return;
        }
        BinaryComparison equality = (BinaryComparison) part;
        for (List<Expression> sides :
                List.of(List.of(equality.left(), equality.right()), List.of(equality.right(), equality.left()))) {
            if (isOf(sides.get(0), join.left()) && isOf(sides.get(1), join.right())) {
                leftKey.add(evaluator.bound(sides.get(0), left));
                rightKey.add(evaluator.bound(sides.get(1), right));
                nullSafe.add(part instanceof EqualNullSafe);
            }
        }
    }

    private static boolean isOf(Expression value, LogicalPlan side) {
        return value.references().nonEmpty() && value.references().subsetOf(side.outputSet());
    }

    /** Null if the row can equal no other. */
    private @Nullable List<@Nullable Object> key(@Nullable Object[] row, List<Expression> parts) {
        @Nullable Object[] values = new Tuple("", row).evaluate(parts);
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null && !nullSafe.get(i)) {
                return null;
            }
            values[i] = value instanceof Double || value instanceof Float
                    ? (Object) (((Number) value).doubleValue() + 0.0)
                    : value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
        }
        return Arrays.asList(values);
    }

    void run(Evaluator.Sink out) {
        List<@Nullable Object[]> rights = evaluator.all(join.right());
        Map<@Nullable List<@Nullable Object>, List<Integer>> buckets = new HashMap<>();
        for (int i = 0; i < rights.size(); i++) {
            evaluator.keep(ENTRY_BYTES);
            buckets.computeIfAbsent(key(rights.get(i), rightKey), same -> new ArrayList<>(1))
                    .add(i);
        }
        Expression condition = Trees.optional(join.condition())
                .map(all -> evaluator.bound(
                        all, Stream.concat(left.stream(), right.stream()).toList()))
                .orElse(null);
        String kind = join.joinType() instanceof ExistenceJoin
                ? "EXISTENCE"
                : join.joinType().sql();
        boolean pairs = !kind.matches("EXISTENCE|LEFT SEMI|LEFT ANTI");
        boolean keepsLeft = kind.matches("(LEFT|FULL) OUTER");
        List<Collection<Integer>> all = List.copyOf(buckets.values());
        BitSet matched = new BitSet();
        evaluator.run(join.left(), row -> {
            List<@Nullable Object> key = key(row, leftKey);
            boolean any = false;
            for (Collection<Integer> bucket : key == null
                    ? (nullIsWild ? all : List.<Collection<Integer>>of())
                    : List.of(
                            buckets.getOrDefault(key, List.of()),
                            nullIsWild ? buckets.getOrDefault(null, List.of()) : List.<Integer>of())) {
                for (Iterator<Integer> others = bucket.iterator(); others.hasNext() && (pairs || !any); ) {
                    int at = others.next();
                    evaluator.tick();
                    Tuple pair = new Tuple("", row).plus("", rights.get(at));
                    if (pair.passes(condition)) {
                        any = true;
                        matched.set(at);
                        if (pairs) {
                            out.accept(pair.values());
                        }
                    }
                }
            }
            if (kind.equals("EXISTENCE") || (keepsLeft && !any)) {
                out.accept(new Tuple("", row)
                        .plus("", keepsLeft ? new Object[right.size()] : new Object[] {any})
                        .values());
            } else if (!pairs && any == kind.equals("LEFT SEMI")) {
                out.accept(row);
            }
        });
        if (kind.matches("(RIGHT|FULL) OUTER")) {
            IntStream.range(0, rights.size())
                    .filter(at -> !matched.get(at))
                    .forEach(at -> out.accept(new Tuple("", new Object[left.size()])
                            .plus("", rights.get(at))
                            .values()));
        }
    }
}
