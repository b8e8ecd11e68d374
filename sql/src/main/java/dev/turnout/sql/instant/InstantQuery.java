package dev.turnout.sql.instant;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.flow.Rows;
import dev.turnout.core.flow.ServedViews;
import dev.turnout.core.isolation.Budget;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Optimiser;
import dev.turnout.sql.analyse.Query;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.expression.UserFunctions;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** One compiled query. It first reads what it needs of its views, all at one point, and then computes the rest. */
final class InstantQuery {
    private static final int PLACE_BYTES = 100;

    private final Respelled text;
    private final LogicalPlan plan;
    private final List<StructField> columns;

    /** Each view that it reads, with the filters and the select lists straight above it. */
    private final List<LogicalPlan> scans = new ArrayList<>();

    InstantQuery(Select select, Respelled text, Function<Fragment, Read.Input> tables) {
        this.text = text;
        Query query = new Query(select, text, tables, new UserFunctions(Map.of()), Query.Use.INSTANT);
        LogicalPlan resolved = Catalyst.about(text, () -> ComputeCurrentTime.apply(query.resolve(false)));
        columns = List.of(resolved.schema().fields());
        plan = Catalyst.about(text, () -> Optimiser.optimised(Optimiser.prepared(resolved)));
        findScans(plan);
    }

    List<StructField> columns() {
        return columns;
    }

    private void findScans(LogicalPlan node) {
        if (leafOf(node)
                .filter(read -> ((Table) read.relation()).shape() != null)
                .isPresent()) {
            scans.add(node);
        } else {
            Stream.concat(Trees.list(node.children()).stream(), Trees.list(node.subqueries()).stream())
                    .forEach(this::findScans);
        }
    }

    private static Optional<Read> leafOf(LogicalPlan node) {
        return node instanceof Read read
                ? Optional.of(read)
                : (node instanceof Filter || node instanceof Project)
                                && node.subqueries().isEmpty()
                        ? leafOf(node.children().head())
                        : Optional.empty();
    }

    /** Empty if a view has changed its columns since the query was compiled. */
    Optional<Result> run(ServedViews served, Allowance allowance) {
        Budget budget = Budget.current();
        long steps = budget.left();
        try {
            Function<ServedViews.State, Optional<Reading>> reading = state -> read(state, allowance);
            return (scans.isEmpty()
                            ? Optional.of(new Reading(new Evaluator(text, allowance), List.of()))
                            : served.atOnePoint(reading, allowance::tick))
                    .map(read -> {
                        List<@Nullable Object[]> rows = allowance.computing(() -> read.evaluator.all(plan));
                        return new Result(
                                columns,
                                rows,
                                Stream.concat(read.stale.stream(), Stream.ofNullable(budget.exchange(null)))
                                        .toList());
                    });
        } catch (Budget.ExceededException e) {
            throw new Refusal(
                    Refusal.Why.TOO_LARGE, String.valueOf(e.getMessage()).replace("one message", "one row"));
        } finally {
            budget.set(steps);
            budget.exchange(null);
        }
    }

    private record Reading(Evaluator evaluator, List<String> stale) {}

    private Optional<Reading> read(ServedViews.State state, Allowance allowance) {
        allowance.close();
        Budget.current().exchange(null);
        List<ViewShape> views = scans.stream()
                .map(scan -> requireNonNull(((Table) leafOf(scan).orElseThrow().relation()).shape()))
                .distinct()
                .toList();
        if (!state.views().containsAll(views)) {
            return Optional.empty();
        }
        List<String> stale = views.stream()
                .flatMap(view -> Stream.ofNullable(state.stale().get(view.name())))
                .toList();
        if (!stale.isEmpty() && views.size() > 1) {
            throw new Refusal(Refusal.Why.NOT_NOW, "the views are not at the same point: " + stale.get(0));
        }
        Evaluator evaluator = new Evaluator(text, allowance);
        scans.forEach(scan -> evaluator.know(scan, scan(scan, state.rows(), evaluator, allowance)));
        return Optional.of(new Reading(evaluator, stale));
    }

    /** In served order. */
    private static List<@Nullable Object[]> scan(
            LogicalPlan node, Rows rows, Evaluator evaluator, Allowance allowance) {
        Read read = leafOf(node).orElseThrow();
        Table table = (Table) read.relation();
        BitSet wanted = new BitSet();
        Stream.concat(
                        Trees.list(node.output()).stream(),
                        Trees.each(node)
                                .flatMap(step -> Trees.list(step.references().toSeq()).stream()))
                .mapToInt(column -> Trees.indexOf(read.columns(), column))
                .filter(at -> at >= 0)
                .forEach(wanted::set);
        record Placed(ViewRow place, @Nullable Object[] values) {}
        List<Placed> kept = new ArrayList<>();
        ViewRow[] current = new ViewRow[1];
        evaluator.run(
                node,
                sink -> rows.scan(requireNonNull(table.shape()).name(), Scopes.WORLD, row -> {
                    current[0] = row;
                    sink.accept(table.decode(row, wanted::get));
                }),
                values -> {
                    allowance.take(PLACE_BYTES + current[0].key().length());
                    kept.add(new Placed(
                            new ViewRow(current[0].key(), current[0].measure(), ""), allowance.keep(values)));
                });
        kept.sort(Comparator.comparing(Placed::place, ViewRow.ORDER));
        return kept.stream().<@Nullable Object[]>map(Placed::values).toList();
    }
}
