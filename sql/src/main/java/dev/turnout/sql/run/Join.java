package dev.turnout.sql.run;

import dev.turnout.core.Digest;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.run.time.Interval;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A join on equalities, with any further condition. Its results are the stored columns of the left side, followed by
 * those of the right side or, for {@link Type#EXISTS}, by a boolean.
 *
 * <p>One key may have a million rows on one side, so that side, the <em>many</em>, is spread over buckets. Each bucket
 * that is not empty keeps a copy of the key's rows from the other side, the <em>few</em>, and so can be joined without
 * reading any other. {@link JoinDirectory} keeps those copies current, and {@link JoinBucket} finds the matches.
 *
 * @param nullSafe the parts of the key in which NULL matches NULL
 * @param condition evaluated on a left row followed by a right one
 * @param interval what that condition says of two times, if anything
 * @param manyAreRight for an inner join, or a left join with no further condition
 * @param keepsIds false if its results need not be told apart, as when they are only counted. A stored row then has the
 *     name of its bucket in place of its id, which is often half of its size
 */
public record Join(
        Stage stage,
        Type type,
        Side left,
        Side right,
        BitSet nullSafe,
        @Nullable Expression condition,
        @Nullable Interval interval,
        boolean manyAreRight,
        boolean keepsIds,
        Outlet results)
        implements Plan.Part {
    static final char MANY = 'm';
    static final char FEW = 'f';
    static final char BUCKET = 'b';
    private static final int LONGEST_KEY = 200;

    public enum Type {
        INNER,
        LEFT,
        /** The left rows that have a match. */
        SEMI,
        /** The left rows that have no match. */
        ANTI,
        /** Each left row, and whether it has a match. */
        EXISTS;

        public boolean pairs() {
            return this == INNER || this == LEFT;
        }
    }

    /**
     * One of its two inputs.
     *
     * @param key evaluated on the side's rows, as {@code stored} is
     * @param schema that of the stored columns
     * @param unique whether no two of its rows have the same key
     * @param topic that of the messages whose ids its rows bear; else null
     */
    public record Side(
            List<Expression> key,
            List<Expression> stored,
            StructType schema,
            boolean unique,
            @Nullable String topic) implements Serializable {}

    Side many() {
        return manyAreRight ? right : left;
    }

    Side few() {
        return manyAreRight ? left : right;
    }

    private boolean spreads() {
        return !many().unique;
    }

    public int level() {
        return stage.inputLevel() + (spreads() ? 2 : 1);
    }

    private String directory() {
        return stage.name() + "d";
    }

    @Override
    public void addTo(Plan plan) {
        plan.add(stage.operator(stage.name(), spreads() ? 2 : 1, new JoinBucket(this)));
        if (spreads()) {
            plan.add(stage.operator(directory(), 1, new JoinDirectory(this)));
        }
    }

    public Inlet inlet(boolean isLeft) {
        Side side = isLeft ? left : right;
        boolean isMany = isLeft != manyAreRight;
        String directory = directory();
        return (whole, times, out) -> {
            String key = keyOf(whole.texts(side.key));
            String bucket = isMany || !keepsIds ? Buckets.of(whole) : "";
            String id = keepsIds && (isLeft || (type.pairs() && !right.unique))
                    ? whole.id()
                    : isMany || (isLeft && type == Type.LEFT) ? bucket : "";
            Tuple row = new Tuple(id, whole.evaluate(side.stored));
            long[] slices = interval == null ? null : interval.slices(whole, isLeft);
            if (key == null || (slices != null && slices.length == 0)) {
                if (isLeft) {
                    emitAlone(row, false, times, out);
                }
                return;
            }
            Tally member = new Tally().withElement((isMany ? MANY : FEW) + row.toText(side.schema));
            for (int i = 0; i < (slices == null ? 1 : slices.length); i++) {
                String sliced = slices == null ? key : slices[i] + " " + key;
                if (!spreads()) {
                    out.add(new Cell(stage.name(), "", sliced), member, times);
                } else if (isMany) {
                    out.add(Buckets.cell(stage.name(), sliced, bucket), member, times);
                    out.add(new Cell(directory, "", sliced), new Tally().withElement(BUCKET + bucket), times);
                } else {
                    out.add(new Cell(directory, "", sliced), member, times);
                }
            }
        };
    }

    /** Null for a row that can have no match. */
    private @Nullable String keyOf(List<String> parts) {
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).equals(Texts.NULL) && !nullSafe.get(i)) {
                return null;
            }
        }
        String text = parts.size() == 1 ? parts.get(0) : String.join(ViewShape.SEPARATOR, parts);
        return text.length() > LONGEST_KEY ? Digest.hex(text) : "=" + text;
    }

    /** The few that a tally holds. Where rows are not paired, only whether a row is there counts, and not how often. */
    Tally fewIn(Tally tally) {
        Tally few = new Tally();
        tally.elements().forEach((element, times) -> {
            if (element.charAt(0) == FEW) {
                few.withElement(element, type.pairs() ? times : 1);
            }
        });
        return few;
    }

    /** What a change does to {@link #fewIn} a tally. */
    Tally changeInFew(Tally before, Tally change) {
        Tally few = new Tally();
        change.elements().forEach((element, times) -> {
            if (element.charAt(0) == FEW) {
                long had = before.elements().getOrDefault(element, 0L);
                few.withElement(element, type.pairs() ? times : Long.signum(had + times) - Long.signum(had));
            }
        });
        return few;
    }

    /** Where a left row has one match at most, it keeps its id while that match changes. */
    void emitPair(Tuple ofLeft, Tuple ofRight, long times, Tallies out) {
        Tuple pair = ofLeft.plus(!keepsIds || right.unique ? "" : "/" + Digest.hex(ofRight.id()), ofRight.values());
        results.accept(!keepsIds && manyAreRight ? new Tuple(ofRight.id(), pair.values()) : pair, times, out);
    }

    /** What a left row gives apart from its pairs, which depends only on whether it has a match. */
    void emitAlone(Tuple row, boolean matched, long times, Tallies out) {
        if (type == Type.EXISTS) {
            results.accept(row.plus("", new Object[] {matched}), times, out);
        } else if (type == (matched ? Type.SEMI : Type.ANTI)) {
            results.accept(row, times, out);
        } else if (type == Type.LEFT && !matched) {
            // A table's key could end as the id of another row's pair does.
            String mark = keepsIds && !right.unique && left.topic == null ? "/" : "";
            results.accept(row.plus(mark, new Object[right.schema.size()]), times, out);
        }
    }
}
