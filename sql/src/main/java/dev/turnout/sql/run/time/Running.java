package dev.turnout.sql.run.time;

import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.run.Buckets;
import dev.turnout.sql.run.Inlet;
import dev.turnout.sql.run.Ordered;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Stage;
import dev.turnout.sql.run.Tuple;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Running functions over {@code PARTITION BY … ORDER BY} a time, which is also what sessions and joins as of a time are made of. Its
 * results are its input's rows, each followed by the functions' values.
 *
 * <p>A partition is a tree over time. Its leaves hold the rows. On the way up, each node tells its parent the state of the functions
 * over its own rows. On the way down, each parent tells its children the state over all that lies before them, their <em>carry</em>.
 * So a change touches one path, and beyond it only those rows whose values it changes.
 *
 * @param schema that of its input, in which all that it sorts by or reads is a column
 */
public record Running(
        Stage stage,
        StructType schema,
        List<Expression> partition,
        List<Ordered.Key> order,
        List<Call> calls,
        Outlet results)
        implements Plan.Part {
    /** A node of each tier spans two to the power of so many milliseconds: 16 seconds, 17 minutes and 3 days. */
    private static final int[] SPANS = {14, 20, 28};

    static final char CARRY = 'c';
    static final char ACTIVE = 'a';

    /** Marks a row that changes no function's state, as one that only looks up a version. */
    static final char PASSIVE = 'p';

    /**
     * One aggregate with OVER.
     *
     * @param withPeers whether a row's value takes in the rows that tie with it
     */
    public record Call(Fold<?> fold, boolean withPeers) implements Serializable {}

    /** Rows that are not in order of a time or a whole number share one leaf. */
    private int tiers() {
        DataType type = order.isEmpty()
                ? DataTypes.NullType
                : schema.fields()[order.get(0).column()].dataType();
        return type instanceof IntegralType || type instanceof TimestampType || type instanceof DateType
                ? SPANS.length
                : 0;
    }

    public int level() {
        return stage.inputLevel() + 2 * tiers() + 1;
    }

    @SuppressWarnings("unchecked") // Each fold is given only the states that it made.
    Folds folds() {
        return new Folds(calls.stream().map(call -> (Fold<Object>) call.fold).toList());
    }

    @Override
    public void addTo(Plan plan) {
        Folds folds = folds();
        RunningLeaf leaf = new RunningLeaf(this, folds);
        plan.add(stage.operator(down(0), 2 * tiers() + 1, leaf));
        for (int each = 0; each < tiers(); each++) {
            int tier = each;
            Function<Tally, @Nullable Object[]> summary = tier == 0
                    ? leaf::summary
                    : node -> children(node, folds).values().stream().reduce(folds.none(), folds::then);
            plan.add(stage.operator(
                    up(tier),
                    tier + 1,
                    (key, before, change, out) ->
                            rise(tier, key, before, change, rows -> folds.write(summary.apply(rows), false), out)));
            plan.add(stage.operator(
                    down(tier + 1),
                    2 * tiers() - tier,
                    (key, before, change, out) -> descend(tier, key, before, change, folds, out)));
        }
    }

    private String up(int tier) {
        return stage.name() + "u" + tier;
    }

    private String down(int tier) {
        return stage.name() + "d" + tier;
    }

    /** Takes the rows. */
    public Inlet inlet() {
        Folds folds = folds();
        String up = up(0);
        String down = down(0);
        return (row, times, out) -> {
            String key = Tuple.key(row.texts(partition));
            String leaf = tiers() == 0 ? "" : Long.toString(position(row) >> SPANS[0]);
            boolean passive = Folds.isNone(folds.of(row));
            Tally member = Tally.of().withElement((passive ? PASSIVE : ACTIVE) + row.toText(schema));
            out.add(Buckets.cell(down, key, leaf), member, times);
            if (tiers() > 0) {
                out.add(Buckets.cell(up, key, leaf), passive ? Tally.ONE : member, times);
            }
        };
    }

    /** A number that never falls as the order goes on. */
    private long position(Tuple row) {
        Ordered.Key first = order.get(0);
        if (!(row.values()[first.column()] instanceof Number number)) {
            return first.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        DataType type = schema.fields()[first.column()].dataType();
        long millis = type instanceof TimestampType
                ? Math.floorDiv(number.longValue(), 1000)
                : type instanceof DateType ? number.longValue() * 86_400_000 : number.longValue();
        return first.ascending() ? millis : ~millis;
    }

    /** Tells a node's parent of its new summary. */
    private void rise(int tier, String key, Tally before, Tally change, Function<Tally, String> summary, Tallies out) {
        long slot = Long.parseLong(key, key.lastIndexOf(0) + 1, key.length(), 10);
        Tally after = new Tally().add(before, 1).add(change, 1);
        Tally difference = new Tally();
        if (!before.isZero()) {
            difference.withElement(slot + ViewShape.SEPARATOR + summary.apply(before), -1);
        }
        if (!after.isZero()) {
            difference.withElement(slot + ViewShape.SEPARATOR + summary.apply(after), 1);
        }
        if (!difference.isZero()) {
            boolean toRoot = tier + 1 == SPANS.length;
            String parent = toRoot ? "" : Long.toString(slot >> (SPANS[tier + 1] - SPANS[tier]));
            out.add(Buckets.cell(down(tier + 1), Buckets.owner(key), parent), difference, 1);
            if (!toRoot) {
                out.add(Buckets.cell(up(tier + 1), Buckets.owner(key), parent), difference, 1);
            }
        }
    }

    /** Tells those of a node's children, which are of a tier, whose carry has changed. */
    private void descend(int tier, String key, Tally before, Tally change, Folds folds, Tallies out) {
        NavigableMap<Long, @Nullable Object[]> gone = new TreeMap<>();
        NavigableMap<Long, @Nullable Object[]> come = new TreeMap<>();
        change.elements().forEach((element, times) -> child(element, folds, times < 0 ? gone : come));
        NavigableMap<Long, @Nullable Object[]> had = children(before, folds);
        NavigableSet<Long> slots = new TreeSet<>(had.navigableKeySet());
        slots.addAll(come.keySet());
        @Nullable Object[] old = carry(before, folds);
        boolean same = change.elements(CARRY).isEmpty();
        @Nullable Object[] now = same ? old : carry(change, folds);
        for (Long slot : slots) {
            @Nullable Object[] then = had.get(slot);
            @Nullable Object[] its = come.containsKey(slot) ? come.get(slot) : gone.containsKey(slot) ? null : then;
            if (!same || (then == null) != (its == null)) {
                Tally difference = new Tally()
                        .withElement(CARRY + folds.write(old, true), then == null || Folds.isNone(old) ? 0 : -1)
                        .withElement(CARRY + folds.write(now, true), its == null || Folds.isNone(now) ? 0 : 1);
                if (!difference.isZero()) {
                    out.add(Buckets.cell(down(tier), Buckets.owner(key), slot.toString()), difference, 1);
                }
            }
            same &= !come.containsKey(slot) && !gone.containsKey(slot);
            old = then == null ? old : folds.then(old, then);
            now = same ? old : its == null ? now : folds.then(now, its);
        }
    }

    /** The carry that a tally has, or that a change brings. */
    static @Nullable Object[] carry(Tally tally, Folds folds) {
        for (Map.Entry<String, Long> element : tally.elements().entrySet()) {
            if (element.getKey().charAt(0) == CARRY && element.getValue() > 0) {
                return folds.read(element.getKey(), 1);
            }
        }
        return folds.none();
    }

    private static NavigableMap<Long, @Nullable Object[]> children(Tally node, Folds folds) {
        NavigableMap<Long, @Nullable Object[]> children = new TreeMap<>();
        node.elements().keySet().forEach(element -> child(element, folds, children));
        return children;
    }

    private static void child(String element, Folds folds, Map<Long, @Nullable Object[]> into) {
        if (element.charAt(0) != CARRY) {
            int end = element.indexOf(0);
            into.put(Long.parseLong(element, 0, end, 10), folds.read(element, end + 1));
        }
    }
}
