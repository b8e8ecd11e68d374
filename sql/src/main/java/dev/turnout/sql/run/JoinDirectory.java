package dev.turnout.sql.run;

import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Tally;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The first step of a {@link Join} that spreads its keys. For each key it holds the few, and how many rows each bucket
 * has. It gives a bucket a copy of the few when the bucket gets its first row, and takes that back with its last.
 */
record JoinDirectory(Join join) implements Stage.Change {
    @Override
    public void apply(String key, Tally before, Tally change, Tallies out) {
        Tally changed = join.changeInFew(before, change);
        List<String> opened = new ArrayList<>();
        Set<String> closed = new HashSet<>();
        change.elements(Join.BUCKET).forEach((bucket, rows) -> {
            long had = before.elements().getOrDefault(Join.BUCKET + bucket, 0L);
            if (had == 0) {
                opened.add(bucket);
            } else if (had + rows == 0) {
                closed.add(bucket);
            }
        });
        if (changed.isZero() && opened.isEmpty() && closed.isEmpty()) {
            return;
        }
        Tally old = join.fewIn(before);
        Tally current = new Tally().add(old, 1).add(changed, 1);
        Set<String> known = before.elements(Join.BUCKET).keySet();
        opened.forEach(bucket -> send(key, bucket, current, 1, out));
        closed.forEach(bucket -> send(key, bucket, old, -1, out));
        known.stream().filter(bucket -> !closed.contains(bucket)).forEach(bucket -> send(key, bucket, changed, 1, out));
        if (join.type() == Join.Type.LEFT && join.manyAreRight()) {
            // No bucket can tell that a key has no right row at all, so the unmatched left rows come from here.
            if (known.isEmpty()) {
                emitUnmatched(old, -1, out);
            }
            if (opened.isEmpty() && closed.size() == known.size()) {
                emitUnmatched(current, 1, out);
            }
        }
    }

    private void send(String key, String bucket, Tally few, long times, Tallies out) {
        if (!few.isZero()) {
            out.add(Buckets.cell(join.stage().name(), key, bucket), few, times);
        }
    }

    private void emitUnmatched(Tally few, long sign, Tallies out) {
        few.elements(Join.FEW)
                .forEach(
                        (row, times) -> join.emitAlone(Tuple.of(row, join.left().schema()), false, sign * times, out));
    }
}
