package dev.turnout.sql.run.time;

import dev.turnout.core.plan.Operator;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.sql.expression.Windows;
import dev.turnout.sql.run.Inlet;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Stage;
import dev.turnout.sql.run.Tuple;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;

/**
 * {@code EMIT FINAL}: holds each window's row back until the stream's clock has passed its end and grace. A change to a window that
 * is final goes through at once, and is not kept.
 *
 * @param stage its input level is that of the rows, and above that of the clock's messages
 * @param end the column WINDOWEND
 * @param delay how long after its end a window is final
 * @param ends windows end only at its multiples, give or take their size
 */
public record Finals(Stage stage, StructType schema, int end, long delay, Windows ends, Outlet results)
        implements Inlet, Operator, Plan.Part {
    private static final int SHARDS = 64;

    @Override
    public void addTo(Plan plan) {
        plan.add((Operator) this);
        plan.add(stage.operator(name() + "c", 0, (key, before, change, out) -> {
            long reached = lastFinal(change);
            if (reached > lastFinal(before)) {
                IntStream.range(0, SHARDS)
                        .forEach(shard -> out.add(shard(shard), Tally.of().withPeak(0, reached), 1));
            }
        }));
    }

    /** The end of the last window that is final by a clock. */
    private long lastFinal(Tally clock) {
        long time = clock.peak(0) - delay;
        return clock.count() == 0 ? Long.MIN_VALUE : time - Math.floorMod(time - ends.size(), ends.advance());
    }

    /** Takes the stream's messages. */
    public Inlet clock(int rowTime) {
        return new StreamClock(new Cell(name() + "c", "", ""), rowTime);
    }

    private Cell shard(int number) {
        return new Cell(name(), "", Integer.toString(number));
    }

    @Override
    public void accept(Tuple row, long times, Tallies out) {
        out.add(
                shard(Math.floorMod(row.id().hashCode(), SHARDS)),
                new Tally().withElement(row.values()[end] + " " + row.toText(schema)),
                times);
    }

    @Override
    public String name() {
        return stage.name();
    }

    @Override
    public String view() {
        return stage.view();
    }

    @Override
    public int level() {
        return stage.inputLevel() + 1;
    }

    @Override
    public void apply(String key, Tally before, Tally change, Tallies out) {
        long now = Math.max(before.peak(0), change.peak(0));
        pass(change, Long.MIN_VALUE, now, out);
        if (now > before.peak(0)) {
            pass(before, before.peak(0), now, out);
        }
    }

    private void pass(Tally rows, long after, long upTo, Tallies out) {
        rows.elements().forEach((element, times) -> {
            if (endIn(element) > after && endIn(element) <= upTo) {
                results.accept(Tuple.of(element.substring(element.indexOf(' ') + 1), schema), times, out);
            }
        });
    }

    private static long endIn(String element) {
        return Long.parseLong(element, 0, element.indexOf(' '), 10);
    }

    @Override
    public boolean prunes() {
        return true;
    }

    @Override
    public void prune(Tally tally) {
        Map.copyOf(tally.elements())
                .forEach((element, times) -> tally.withElement(element, endIn(element) <= tally.peak(0) ? -times : 0));
    }
}
