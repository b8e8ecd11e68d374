package dev.turnout.sql.operator;

import dev.turnout.core.Digest;
import dev.turnout.core.plan.Operator;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Typed;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A join on an equality. One side may have <em>many</em> rows for a key, and the other has <em>few</em>. The many are
 * spread over buckets, each with a copy of the few, so one more of them costs the same however many there are. A
 * directory, one level earlier, knows which buckets a key has, and keeps their copies current.
 */
public final class Join implements Serializable {
    private static final long serialVersionUID = 1;
    private static final char MANY = 'm';
    private static final char FEW = 'f';
    private static final char BUCKET = 'b';
    private static final int LONGEST_KEY = 200;

    /** One of its two inputs.
     *
     *
     * @param key evaluated on its own rows
     * @param kept which of its columns anything reads; the others are not stored
     * @param unique whether no two of its rows have the same key
     */
    public record Side(StructType schema, List<Expression> key, BitSet kept, boolean unique) implements Serializable {}

    private final String view;
    private final String name;
    private final String directory;
    private final int inputLevel;
    private final Side left;
    private final Side right;
    private final boolean outer;
    private final Outlet results = new Outlet();
    private @Nullable Expression leftCondition;
    private @Nullable Expression rightCondition;
    private boolean dropsIds;

    /** @param outer whether a left row without a match is kept */
    public Join(String view, String name, int inputLevel, Side left, Side right, boolean outer) {
        this.view = view;
        this.name = name;
        directory = name + " directory";
        this.inputLevel = inputLevel;
        this.left = left;
        this.right = right;
        this.outer = outer;
    }

    public Outlet results() {
        return results;
    }

    /** Keeps out of its state the rows of one side that fail a condition on that side's own columns. */
    public void require(boolean isLeft, Expression condition) {
        if (isLeft) {
            leftCondition = leftCondition == null ? condition : new And(leftCondition, condition);
        } else {
            rightCondition = rightCondition == null ? condition : new And(rightCondition, condition);
        }
    }

    /**
     * For results that are only aggregated. Each of the many is then stored with its bucket's name in place of its id,
     * which is often half of it. That name still spreads a group's members over buckets.
     */
    public void dropIds() {
        dropsIds = true;
    }

    public int level() {
        return inputLevel + (spreads() ? 2 : 1);
    }

    private boolean spreads() {
        return !(left.unique && right.unique);
    }

    private boolean manyAreLeft() {
        return !left.unique || right.unique;
    }

    public void addTo(Plan plan) {
        plan.add(new Step(view, name, level(), this::match));
        if (spreads()) {
            plan.add(new Step(view, directory, inputLevel + 1, this::copy));
        }
    }

    public Inlet inlet(boolean isLeft) {
        Side side = isLeft ? left : right;
        return (whole, times, out) -> {
            if (!whole.passes(isLeft ? leftCondition : rightCondition)) {
                return;
            }
            Object[] kept = new Object[side.schema.size()];
            Arrays.setAll(kept, i -> side.kept.get(i) ? whole.values()[i] : null);
            Tuple row = new Tuple(whole.id(), kept);
            List<String> parts = whole.texts(side.key);
            if (parts.contains(Typed.NULL)) {
                if (isLeft && outer) {
                    emit(row, null, times, out);
                }
                return;
            }
            String text = String.join(ViewShape.SEPARATOR, parts);
            String key = text.length() > LONGEST_KEY ? Digest.hex(text) : "=" + text;
            boolean many = isLeft == manyAreLeft();
            String bucket = many && spreads() ? Buckets.of(row) : null;
            Tuple stored = dropsIds && bucket != null ? new Tuple(bucket, kept) : row;
            Tally member = new Tally().withElement((many ? MANY : FEW) + stored.toText(side.schema));
            if (!spreads()) {
                out.add(new Cell(name, "", key), member, times);
            } else if (bucket != null) {
                out.add(Buckets.cell(name, key, bucket), member, times);
                out.add(new Cell(directory, "", key), new Tally().withElement(BUCKET + bucket), times);
            } else {
                out.add(new Cell(directory, "", key), member, times);
            }
        };
    }

    /** A bucket holds the few for as long as it holds any of the many. */
    private void copy(String key, Tally before, Tally change, Tallies out) {
        Tally after = new Tally().add(before, 1).add(change, 1);
        Tally old = few(before);
        Tally changed = few(change);
        Tally current = new Tally().add(old, 1).add(changed, 1);
        Set<String> touched = new HashSet<>(change.elements(BUCKET).keySet());
        touched.addAll(changed.isZero() ? Set.of() : after.elements(BUCKET).keySet());
        for (String bucket : touched) {
            boolean had = before.elements().containsKey(BUCKET + bucket);
            boolean has = after.elements().containsKey(BUCKET + bucket);
            out.add(Buckets.cell(name, key, bucket), !has ? old : had ? changed : current, has ? 1 : -1);
        }
        if (outer && !manyAreLeft()) {
            unmatched(
                    FEW,
                    before.elements(BUCKET).isEmpty(),
                    after.elements(BUCKET).isEmpty(),
                    before,
                    change,
                    out);
        }
    }

    private static Tally few(Tally tally) {
        Tally few = new Tally();
        tally.elements(FEW).forEach((row, times) -> few.withElement(FEW + row, times));
        return few;
    }

    private void match(String key, Tally before, Tally change, Tallies out) {
        Tally old = few(before);
        Tally changed = few(change);
        Tally current = new Tally().add(old, 1).add(changed, 1);
        pair(change, current, out);
        pair(before, changed, out);
        if (outer && manyAreLeft()) {
            unmatched(MANY, old.isZero(), current.isZero(), before, change, out);
        }
    }

    /** Pairs the many of one tally with the few of another. */
    private void pair(Tally many, Tally few, Tallies out) {
        if (few.isZero() || many.isZero()) {
            return;
        }
        boolean manyAreLeft = manyAreLeft();
        List<Map.Entry<Tuple, Long>> others = few.elements(FEW).entrySet().stream()
                .map(row -> Map.entry(Tuple.of(row.getKey(), (manyAreLeft ? right : left).schema), row.getValue()))
                .toList();
        many.elements().forEach((element, times) -> {
            if (element.charAt(0) == MANY) {
                Tuple row = Tuple.of(element.substring(1), (manyAreLeft ? left : right).schema);
                for (Map.Entry<Tuple, Long> other : others) {
                    emit(
                            manyAreLeft ? row : other.getKey(),
                            manyAreLeft ? other.getKey() : row,
                            times * other.getValue(),
                            out);
                }
            }
        });
    }

    /** The left rows stand alone while the right side has none. */
    private void unmatched(char mark, boolean wasEmpty, boolean isEmpty, Tally before, Tally change, Tallies out) {
        if (wasEmpty != isEmpty) {
            before.elements(mark)
                    .forEach((row, times) -> emit(Tuple.of(row, left.schema), null, isEmpty ? times : -times, out));
        }
        if (isEmpty) {
            change.elements(mark).forEach((row, times) -> emit(Tuple.of(row, left.schema), null, times, out));
        }
    }

    /** With one match at most, a row keeps its identity while its match changes. */
    private void emit(Tuple row, @Nullable Tuple match, long times, Tallies out) {
        String more = right.unique || match == null ? "" : "/" + Digest.hex(match.id());
        results.accept(row.plus(more, match == null ? new Object[right.schema.size()] : match.values()), times, out);
    }

    private interface Change {
        void apply(String key, Tally before, Tally change, Tallies out);
    }

    private record Step(String view, String name, int level, Change function) implements Operator {
        @Override
        public void apply(String key, Tally before, Tally change, Tallies out) {
            function.apply(key, before, change, out);
        }
    }
}
