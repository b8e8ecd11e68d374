package dev.turnout.sql.operator;

import dev.turnout.core.Json;
import dev.turnout.core.plan.Operator;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Origin;
import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Tally;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Typed;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * {@code GROUP BY}. If nothing reads its rows but those who query it, its groups are the view's own rows, and it
 * takes no step of its own. Otherwise it is an operator, which passes on each group's old row and its new one.
 */
public final class Grouping implements Inlet, Operator {
    private static final long serialVersionUID = 1;

    /** Marks the element that holds a group's key, if the stored key does not hold all of it. */
    private static final char WHOLE_KEY = '!';

    private final String view;
    private final String name;
    private final String buckets;
    private final int inputLevel;
    private final List<Expression> groups;
    private final List<Aggregator> aggregators;
    private final List<Expression> outputs;
    private final @Nullable Expression having;
    private final Outlet results = new Outlet();
    private boolean servesItself;
    private int largestRow = ViewRow.MOST_BYTES;

    /** @param outputs evaluated on a group's keys followed by its aggregates, as {@code having} is */
    public Grouping(
            String view,
            int inputLevel,
            List<Expression> groups,
            List<Aggregator> aggregators,
            List<Expression> outputs,
            @Nullable Expression having) {
        this.view = view;
        name = view + " groups";
        buckets = view + " buckets";
        this.inputLevel = inputLevel;
        this.groups = groups;
        this.aggregators = aggregators;
        this.outputs = outputs;
        this.having = having;
    }

    public Outlet results() {
        return results;
    }

    /** The step that makes rows can list no reject, so a group is a row only if making that cannot pass a limit. */
    public boolean canServeItself() {
        boolean lists = aggregators.stream().noneMatch(each -> each.kind() == Aggregator.Kind.COLLECT_SET);
        return !Metered.isIn(having)
                && outputs.stream()
                        .skip(groups.size())
                        .allMatch(output -> !Metered.isIn(output)
                                && isSmall(
                                        lists && output.dataType() instanceof ArrayType list
                                                ? list.elementType()
                                                : output.dataType()));
    }

    private static boolean isSmall(DataType type) {
        return !Typed.isNested(type) && !type.equals(DataTypes.StringType) && !type.equals(DataTypes.BinaryType);
    }

    /** Whether a row can take it past a limit of work. */
    public boolean isMetered() {
        return Stream.concat(groups.stream(), aggregators.stream().flatMap(each -> each.arguments().stream()))
                .anyMatch(Metered::isIn);
    }

    /** Makes its groups the rows of its view. */
    public Plan.Part serve(Presentation presentation) {
        servesItself = true;
        largestRow = presentation.largest();
        return plan -> plan.add(
                presentation.ofTallies((key, tally) -> group(key, tally).flatMap(this::result), this::prune));
    }

    public void addTo(Plan plan) {
        if (!servesItself) {
            plan.add(this);
        }
        if (spreads()) {
            plan.add(new Spread());
        }
        if (groups.isEmpty()) {
            plan.seed(cell(""));
        }
    }

    private boolean spreads() {
        return aggregators.stream().anyMatch(Aggregator::isSpread);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String view() {
        return view;
    }

    @Override
    public int level() {
        return inputLevel + (spreads() ? 2 : 1);
    }

    private Cell cell(String key) {
        return servesItself ? new Cell(view, Scopes.WORLD, key) : new Cell(name(), "", key);
    }

    @Override
    public void accept(Tuple row, long times, Tallies out) {
        List<String> parts = row.texts(groups);
        String key = Tuple.key(parts);
        Tally tally = Tally.of();
        if (!Tuple.isWhole(key)) {
            Presentation.requireFit(Json.plainly(parts), largestRow);
            tally.withElement(WHOLE_KEY + String.join(ViewShape.SEPARATOR, parts));
        }
        Tally members = new Tally();
        for (Aggregator aggregator : aggregators) {
            // Only a count of distinct values needs equal ones in one bucket.
            aggregator.contribute(
                    row,
                    tally,
                    aggregator.kind() != Aggregator.Kind.COUNT_DISTINCT
                            ? members::withElement
                            : element -> out.add(
                                    Buckets.cell(buckets, key, Buckets.of(element)),
                                    new Tally().withElement(element),
                                    times));
        }
        if (!members.isZero()) {
            out.add(Buckets.cell(buckets, key, Buckets.of(row)), members, times);
        }
        out.add(cell(key), tally, times);
    }

    @Override
    public void apply(String key, Tally before, Tally change, Tallies out) {
        emit(key, before, -1, out);
        emit(key, new Tally().add(before, 1).add(change, 1), 1, out);
    }

    private void emit(String key, Tally tally, long times, Tallies out) {
        group(key, tally)
                .ifPresent(group -> out.isolated(
                        view,
                        why -> Rejected.of(why, "the group " + group.id().replace("\2d", ", "), Origin.unknown(0)),
                        times,
                        isolated -> result(group).ifPresent(row -> results.accept(row, times, isolated))));
    }

    @Override
    public void prune(Tally tally) {
        aggregators.forEach(aggregator -> aggregator.prune(tally));
    }

    /** A group's keys, followed by its aggregates. */
    private Optional<Tuple> group(String key, Tally tally) {
        if (tally.count() == 0) {
            return Optional.empty();
        }
        String[] parts = (Tuple.isWhole(key)
                        ? key
                        : tally.elements(WHOLE_KEY).keySet().iterator().next())
                .split(ViewShape.SEPARATOR, -1);
        return Optional.of(new Tuple(
                Tuple.id(List.of(parts)),
                Stream.concat(
                                IntStream.range(0, groups.size())
                                        .mapToObj(i -> Typed.fromText(
                                                parts[i], groups.get(i).dataType())),
                                aggregators.stream().map(aggregator -> aggregator.result(tally)))
                        .toArray()));
    }

    private Optional<Tuple> result(Tuple group) {
        return group.passes(having) ? Optional.of(group.project(outputs)) : Optional.empty();
    }

    /** Keeps the buckets, and tells each one's group how its result has changed. */
    private final class Spread implements Operator {
        @Override
        public String name() {
            return buckets;
        }

        @Override
        public String view() {
            return view;
        }

        @Override
        public int level() {
            return inputLevel + 1;
        }

        @Override
        public void apply(String key, Tally before, Tally change, Tallies out) {
            Tally after = new Tally().add(before, 1).add(change, 1);
            Tally difference = new Tally();
            for (Aggregator aggregator : aggregators) {
                aggregator.summarise(before, after, difference);
            }
            out.add(cell(Buckets.owner(key)), difference, 1);
        }
    }
}
