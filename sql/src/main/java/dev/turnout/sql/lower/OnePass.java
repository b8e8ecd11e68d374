package dev.turnout.sql.lower;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.plan.Fanout;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Tuple;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Runs the operators that a view would have for one node of a plan, once, in memory. So an aggregate means here what it means there. */
public final class OnePass implements Tallies {
    private static final int CELL_BYTES = 250;
    private static final int ELEMENT_BYTES = 100;

    /** Ids of one length sort as their numbers do. */
    private static final long FIRST_ID = 1_000_000_000_000L;

    private final Outlet input = new Outlet();
    private final Plan plan;
    private final LongConsumer work;
    private final NavigableMap<Integer, Map<Cell, Tally>> levels = new TreeMap<>();
    private final Map<String, Long> results = new LinkedHashMap<>();
    private final Map<String, Tuple> rows = new HashMap<>();
    private long given;

    /**
     * @param work told of each step, with the bytes that it keeps
     * @throws TurnoutException if no view could have the node
     */
    public OnePass(LogicalPlan node, Respelled text, LongConsumer work) {
        this.work = work;
        List<Attribute> columns = Trees.list(node.children().head().output());
        Relation relation = new Relation(
                "rows",
                Lowered.schemaOf(columns),
                columns.size(),
                List.of(),
                Kind.STREAM,
                0,
                input,
                ViewCompiler.TEXT_KEYS,
                ViewCompiler.JSON_VALUES,
                "",
                "",
                "",
                null,
                WindowKey.NONE);
        Lowering lowering = new Lowering("query", text);
        Lowered lowered = Catalyst.about(text, () -> lowering.query(Trees.over(node, new Read(relation, columns))));
        SqlPlan operators = new SqlPlan();
        lowering.commit(operators);
        StructType schema = Lowered.schemaOf(lowered.columns());
        lowered.outlet().feed((row, times, out) -> {
            String identity = row.toText(schema);
            work.accept(CELL_BYTES + 2L * identity.length());
            rows.put(identity, row);
            results.merge(identity, times, Long::sum);
        });
        plan = new Plan(List.of(operators), Plan.Selection.without(Set.of()), Map.of());
        plan.seeds().forEach(cell -> add(cell, Tally.ONE, 1));
    }

    public void accept(@Nullable Object[] values) {
        input.accept(new Tuple(Long.toString(FIRST_ID + given++), values), 1, this);
    }

    @Override
    public void add(Cell cell, Tally tally, long times) {
        Fanout fanout = plan.fanout(cell.view());
        if (fanout != null) {
            fanout.targets(cell.key(), target -> add(target, tally, times));
            return;
        }
        Tally sum = levels.computeIfAbsent(plan.levelOf(cell.view()), level -> new LinkedHashMap<>())
                .computeIfAbsent(cell, same -> {
                    work.accept(CELL_BYTES + cell.key().length());
                    return new Tally();
                });
        long bytes = 0;
        for (String element : tally.elements().keySet()) {
            bytes += sum.elements().containsKey(element) ? 0 : ELEMENT_BYTES + element.length();
        }
        work.accept(bytes);
        sum.add(tally, times);
    }

    /** Gives the node's rows, once it has all its input. */
    public void finish(Consumer<@Nullable Object[]> out) {
        while (!levels.isEmpty()) {
            levels.pollFirstEntry().getValue().forEach((cell, tally) -> {
                work.accept(0);
                if (!tally.isZero()) {
                    requireNonNull(plan.operator(cell.view())).apply(cell.key(), new Tally(), tally, this);
                }
            });
        }
        results.forEach((identity, times) -> Collections.nCopies(times.intValue(), requireNonNull(rows.get(identity)))
                .forEach(row -> out.accept(row.values())));
    }
}
