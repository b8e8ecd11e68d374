package dev.turnout.sql.run;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Tally;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/** The step of a {@link Join} that finds matches, among one bucket of a key's many and all of that key's few. */
record JoinBucket(Join join) implements Stage.Change {
    private record Weighted(Tuple row, long times) {}

    /** The many that come or go meet the few as they are now. Those that were there meet the change in the few. */
    @Override
    public void apply(String key, Tally before, Tally change, Tallies out) {
        Tally old = join.fewIn(before);
        Tally changed = join.changeInFew(before, change);
        Tally now = changed.isZero() ? old : new Tally().add(old, 1).add(changed, 1);
        boolean judgesLeft = join.type() != Join.Type.INNER && !join.manyAreRight();
        if (now.isZero() && changed.isZero() && !judgesLeft) {
            return;
        }
        List<Weighted> current = rows(now, Join.FEW);
        for (Weighted row : rows(change, Join.MANY)) {
            boolean matched = pair(row, current, out);
            if (judgesLeft) {
                join.emitAlone(row.row, matched, row.times, out);
            }
        }
        boolean onlyPresence = !join.type().pairs() && join.condition() == null;
        if (changed.isZero() || (onlyPresence && old.isZero() == now.isZero())) {
            return;
        }
        List<Weighted> previous = rows(old, Join.FEW);
        List<Weighted> difference = rows(changed, Join.FEW);
        for (Weighted row : rows(before, Join.MANY)) {
            if (pair(row, difference, out) && judgesLeft) {
                boolean had = hasMatch(row.row, previous);
                if (had != hasMatch(row.row, current)) {
                    join.emitAlone(row.row, had, -row.times, out);
                    join.emitAlone(row.row, !had, row.times, out);
                }
            }
        }
    }

    private List<Weighted> rows(Tally tally, char mark) {
        StructType schema = (mark == Join.MANY ? join.many() : join.few()).schema();
        List<Weighted> rows = new ArrayList<>();
        tally.elements().forEach((element, times) -> {
            if (element.charAt(0) == mark) {
                rows.add(new Weighted(Tuple.of(element.substring(1), schema), times));
            }
        });
        return rows;
    }

    /** Passes on the pairs of one of the many, lists those on which the condition fails, and tells whether any matched. */
    private boolean pair(Weighted one, List<Weighted> few, Tallies out) {
        boolean matched = false;
        for (Weighted other : few) {
            Tuple left = join.manyAreRight() ? other.row : one.row;
            Tuple right = join.manyAreRight() ? one.row : other.row;
            long times = one.times * other.times;
            if (join.condition() != null) {
                Budget.Trial<Boolean> trial = test(left, right);
                String failure = trial.failure();
                if (failure != null) {
                    out.isolated(
                            join.stage().view(), why -> rejected(why, left, right), times, unused -> Budget.current()
                                    .fail(failure));
                }
                if (!Boolean.TRUE.equals(trial.value())) {
                    continue;
                }
            }
            matched = true;
            if (join.type().pairs()) {
                join.emitPair(left, right, times, out);
            }
        }
        return matched;
    }

    private boolean hasMatch(Tuple left, List<Weighted> few) {
        return few.stream()
                .anyMatch(right -> join.condition() == null
                        || Boolean.TRUE.equals(test(left, right.row).value()));
    }

    private Budget.Trial<Boolean> test(Tuple left, Tuple right) {
        return Budget.trial(() -> left.plus("", right.values()).passes(join.condition()));
    }

    private Rejected rejected(Reject why, Tuple left, Tuple right) {
        return Rejected.of(
                why,
                left.toJson(join.left().schema()) + " with "
                        + right.toJson(join.right().schema()),
                left.origin(join.left().topic()));
    }
}
