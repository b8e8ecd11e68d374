package dev.turnout.sql.run;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.Json;
import dev.turnout.core.isolation.Budget;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.Operator;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.expression.Windows;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.run.aggregate.Aggregator;
import dev.turnout.sql.run.aggregate.Contribution;
import dev.turnout.sql.run.aggregate.Slots;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * {@code GROUP BY}. Its results are each group's keys followed by its aggregates.
 *
 * <p>As an operator, it withdraws a changed group's old row and passes on its new one. If nothing but a view's own
 * filter and select list follows it, it takes no step: its groups are then the view's rows; see {@link #serve}.
 */
public final class Grouping implements Inlet, Operator {
    private static final long serialVersionUID = 1;

    /** Marks the element that holds a group's key, where the stored key has only a digest of it. */
    private static final char WHOLE_KEY = '!';

    /** A pane's key of this length leaves each of its windows' keys short enough to be stored whole. */
    private static final int LONGEST_PANE_KEY = 2000;

    private final Stage stage;
    private final String buckets;
    private final List<Expression> groups;
    private final List<Call> calls;
    private final Slots slots;
    private final @Nullable Windows hopping;
    private final String panes;
    private final boolean prunes;
    private final boolean spreads;
    private final Outlet results = new Outlet();
    private boolean servesItself;
    private int largestRow = ViewRow.MOST_BYTES;

    /** An aggregate function, its arguments, and the condition of its {@code FILTER}. */
    public record Call(
            Aggregator function,
            List<Expression> arguments,
            @Nullable Expression filter) implements Serializable {}

    /** @param hopping if the last two groups are the bounds of a pane, the windows that it stands for; else null */
    public Grouping(Stage stage, List<Expression> groups, List<Call> calls, Slots slots, @Nullable Windows hopping) {
        this.hopping = hopping;
        prunes = calls.stream().anyMatch(call -> call.function.prunes());
        spreads = calls.stream().anyMatch(call -> call.function.isSpread());
        panes = stage.name() + "p";
        this.stage = stage;
        buckets = stage.name() + "b";
        this.groups = groups;
        this.calls = calls;
        this.slots = slots;
    }

    public Outlet results() {
        return results;
    }

    public void addTo(Plan plan) {
        if (!servesItself) {
            plan.add(this);
        }
        if (spreads) {
            plan.add(new Spread());
        }
        if (hopping != null) {
            plan.add(
                    panes,
                    (key, out) -> inEachWindow(
                            Arrays.asList(key.split(ViewShape.SEPARATOR, -1)),
                            parts -> out.accept(cell(Tuple.key(parts)))));
        }
        if (groups.isEmpty()) {
            plan.seed(cell(""));
        }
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
        return stage.inputLevel() + (spreads ? 2 : 1);
    }

    private Cell cell(String key) {
        return servesItself ? new Cell(view(), Scopes.WORLD, key) : new Cell(name(), "", key);
    }

    @Override
    public void accept(Tuple row, long times, Tallies out) {
        List<String> parts = row.texts(groups);
        if (hopping == null) {
            add(parts, contributionOf(row), row, times, out);
            return;
        }
        Contribution added = contributionOf(row);
        String pane = Tuple.key(parts);
        if (pane.length() <= LONGEST_PANE_KEY
                && Tuple.isWhole(pane)
                && added.byRow() == null
                && added.byValue().isEmpty()) {
            out.add(new Cell(panes, "", pane), added.group(), times);
        } else {
            inEachWindow(parts, window -> add(window, added, row, times, out));
        }
    }

    private void inEachWindow(List<String> pane, Consumer<List<String>> out) {
        Windows windows = requireNonNull(hopping);
        int at = pane.size() - 2;
        List<String> parts = new ArrayList<>(pane);
        windows.startsAround(Long.parseLong(pane.get(at)), start -> {
            parts.set(at, Long.toString(start));
            parts.set(at + 1, Long.toString(start + windows.size()));
            out.accept(parts);
        });
    }

    private Contribution contributionOf(Tuple row) {
        Contribution added = new Contribution(slots);
        for (Call call : calls) {
            if (row.passes(call.filter)) {
                call.function.add(row.evaluate(call.arguments), row.id(), added);
            }
        }
        return added;
    }

    private void add(List<String> parts, Contribution added, Tuple row, long times, Tallies out) {
        String key = Tuple.key(parts);
        Tally group = added.group();
        if (!Tuple.isWhole(key)) {
            Presentation.requireFit(Json.plainly(parts), largestRow);
            group = new Tally().add(group, 1).withElement(WHOLE_KEY + String.join(ViewShape.SEPARATOR, parts));
        }
        for (String element : added.byValue()) {
            out.add(Buckets.cell(buckets, key, Buckets.ofValue(element)), new Tally().withElement(element), times);
        }
        Tally members = added.byRow();
        if (members != null) {
            out.add(Buckets.cell(buckets, key, Buckets.of(row)), members, times);
        }
        out.add(cell(key), group, times);
    }

    @Override
    public void apply(String key, Tally before, Tally change, Tallies out) {
        emit(key, before, -1, out);
        emit(key, before.isZero() ? change : new Tally().add(before, 1).add(change, 1), 1, out);
    }

    private void emit(String key, Tally tally, long times, Tallies out) {
        if (tally.count() != 0) {
            out.isolated(
                    view(),
                    why -> rejected(why, key, tally),
                    times,
                    isolated -> results.accept(row(key, tally), times, isolated));
        }
    }

    private static Rejected rejected(Reject why, String key, Tally tally) {
        return Rejected.of(
                why,
                "the group " + String.join(", ", parts(key, tally)).replace(Texts.NULL, "NULL"),
                Origin.unknown(0));
    }

    @Override
    public boolean prunes() {
        return prunes;
    }

    @Override
    public void prune(Tally tally) {
        if (prunes) {
            calls.forEach(call -> call.function.prune(tally));
        }
    }

    private static List<String> parts(String key, Tally tally) {
        return Arrays.asList((Tuple.isWhole(key)
                        ? key
                        : tally.elements(WHOLE_KEY).keySet().iterator().next())
                .split(ViewShape.SEPARATOR, -1));
    }

    private Tuple row(String key, Tally tally) {
        List<String> parts = parts(key, tally);
        Object[] values = new Object[groups.size() + calls.size()];
        Arrays.setAll(
                values,
                i -> i < groups.size()
                        ? Texts.fromText(parts.get(i), groups.get(i).dataType())
                        : calls.get(i - groups.size()).function.result(tally));
        return new Tuple(Tuple.id(parts), values);
    }

    /**
     * Makes its groups the rows of its view.
     *
     * @param end the view's rows, which its results reach through filters and projections alone, and nothing else reads
     */
    public Plan.Part serve(Outlet end, Presentation presentation) {
        servesItself = true;
        largestRow = presentation.largest();
        end.feed((row, times, out) -> ((Catch) out).row = row);
        return plan -> plan.add(new Served(presentation));
    }

    /** Takes the row that a group gives at the end of its view's filters and projections. */
    private static final class Catch implements Tallies {
        @Nullable
        Tuple row;

        @Override
        public void add(Cell cell, Tally tally, long times) {
            throw new IllegalStateException("a view that serves its groups has no later operator");
        }
    }

    private final class Served extends Presentation.Maker {
        private final Presentation presentation;

        Served(Presentation presentation) {
            super(presentation, Grouping.this.level());
            this.presentation = presentation;
        }

        private Budget.Trial<Tuple> trial(String key, Tally tally) {
            return Budget.trial(() -> {
                Catch end = new Catch();
                if (tally.count() != 0) {
                    results.accept(Grouping.this.row(key, tally), 1, end);
                }
                if (end.row != null) {
                    presentation.requireFit(end.row);
                }
                return end.row;
            });
        }

        @Override
        public Outcome outcome(String key, Tally tally) {
            Budget.Trial<Tuple> trial = trial(key, tally);
            return new Outcome(
                    trial.value() == null ? null : presentation.served(key, trial.value()), reject(trial, key, tally));
        }

        @Override
        public Optional<Rejected> reject(String key, Tally tally) {
            return Optional.ofNullable(reject(trial(key, tally), key, tally));
        }

        private @Nullable Rejected reject(Budget.Trial<Tuple> trial, String key, Tally tally) {
            return trial.failure() == null
                    ? null
                    : rejected(new Reject(Lineage.view(view()), trial.failure()), key, tally);
        }

        @Override
        public void prune(Tally tally) {
            Grouping.this.prune(tally);
        }
    }

    /** Keeps the buckets, and tells each one's group how its summary has changed. */
    private final class Spread implements Operator {
        @Override
        public String name() {
            return buckets;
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
            Tally difference = new Tally();
            calls.forEach(call -> call.function.summarise(before, change, difference));
            if (!difference.isZero()) {
                out.add(cell(Buckets.owner(key)), difference, 1);
            }
        }

        @Override
        public boolean prunes() {
            return Grouping.this.prunes();
        }

        @Override
        public void prune(Tally tally) {
            Grouping.this.prune(tally);
        }
    }
}
