package dev.turnout.sql.instant;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Budget;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.Metered;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.lower.OnePass;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Tuple;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.jspecify.annotations.Nullable;

/** Runs an optimised plan, pushing rows from its leaves upward. Each row holds its node's output, in order. */
final class Evaluator {
    private final Respelled text;
    private final Allowance allowance;
    private final Budget budget = Budget.current();

    /** The rows of the nodes that have been read already. */
    private final IdentityHashMap<LogicalPlan, List<@Nullable Object[]>> known = new IdentityHashMap<>();

    private BiConsumer<Read, Sink> leaves =
            (read, out) -> ((Table) read.relation()).given().forEach(out);

    interface Sink extends Consumer<@Nullable Object[]> {}

    /** A limit has its rows. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;

        Enough() {
            super(null, null, false, false);
        }
    }

    Evaluator(Respelled text, Allowance allowance) {
        this.text = text;
        this.allowance = allowance;
    }

    void know(LogicalPlan node, List<@Nullable Object[]> rows) {
        known.put(node, rows);
    }

    /** Runs a node whose one leaf has its rows from a scan. */
    void run(LogicalPlan node, Consumer<Sink> scan, Sink out) {
        BiConsumer<Read, Sink> usual = leaves;
        leaves = (read, sink) -> scan.accept(sink);
        try {
            run(node, out);
        } finally {
            leaves = usual;
        }
    }

    List<@Nullable Object[]> all(LogicalPlan node) {
        List<@Nullable Object[]> rows = known.get(node);
        if (rows != null) {
            return rows;
        }
        List<@Nullable Object[]> made = new ArrayList<>();
        run(node, row -> made.add(allowance.keep(row)));
        return made;
    }

    /** Each row of each step has the budget that a message has in a view. */
    void tick() {
        allowance.tick();
        budget.set(Budget.STEPS);
    }

    void keep(long bytes) {
        tick();
        allowance.take(bytes);
    }

    void run(LogicalPlan node, Sink next) {
        Sink out = row -> {
            tick();
            next.accept(row);
        };
        if (known.containsKey(node)) {
            known.get(node).forEach(out);
        } else if (node instanceof Read read) {
            leaves.accept(read, out);
        } else if (node instanceof Project project) {
            List<Expression> items = bound(Trees.plain(project.projectList()), project.child());
            run(project.child(), row -> out.accept(new Tuple("", row).evaluate(items)));
        } else if (node instanceof Filter filter) {
            Expression condition =
                    bound(filter.condition(), Trees.list(filter.child().output()));
            run(filter.child(), row -> {
                if (new Tuple("", row).passes(condition)) {
                    out.accept(row);
                }
            });
        } else if (node instanceof Join join) {
            new HashJoin(this, join).run(out);
        } else if (node instanceof Window window
                && Trees.plain(window.windowExpressions()).stream().anyMatch(Frames::isFor)) {
            oneByOne(window, out);
        } else if (node instanceof Aggregate || node instanceof Window) {
            OnePass pass = asInAView((LogicalPlan) node.mapExpressions(this::withAnswers));
            run(node.children().head(), pass::accept);
            pass.finish(out);
        } else if (node instanceof Sort sort) {
            sort(sort, out);
        } else if (node instanceof GlobalLimit limit) {
            limit(limit.child(), 0, (Integer) limit.limitExpr().eval(InternalRow.empty()), out);
        } else if (node instanceof Offset offset) {
            limit(offset.child(), (Integer) offset.offsetExpr().eval(InternalRow.empty()), Long.MAX_VALUE, out);
        } else if (node instanceof Union || node instanceof LocalLimit) {
            Trees.list(node.children()).forEach(child -> run(child, out));
        } else {
            multiply(node, out);
        }
    }

    private void multiply(LogicalPlan node, Sink out) {
        if (node instanceof Expand expand) {
            List<List<Expression>> sets = Trees.list(expand.projections()).stream()
                    .map(set -> bound(Trees.list(set), expand.child()))
                    .toList();
            run(expand.child(), row -> sets.forEach(set -> out.accept(new Tuple("", row).evaluate(set))));
        } else if (node instanceof Generate generate) {
            List<Attribute> all = Stream.concat(
                            Trees.list(generate.child().output()).stream(),
                            Trees.list(generate.generatorOutput()).stream())
                    .toList();
            List<Expression> shown = Trees.list(generate.output()).stream()
                    .map(column -> bound(column, all))
                    .toList();
            Outlet rows = new Outlet();
            rows.generate(
                            bound((Expression) generate.generator(), all),
                            generate.generator().elementSchema(),
                            generate.outer())
                    .feed((row, times, tallies) -> out.accept(row.evaluate(shown)));
            run(generate.child(), row -> rows.accept(new Tuple("", row), 1, (cell, tally, times) -> {}));
        } else if (node instanceof LocalRelation values) {
            Trees.list(values.data())
                    .forEach(row ->
                            out.accept(Trees.list(row.toSeq(node.schema())).toArray()));
        } else if (node instanceof OneRowRelation) {
            out.accept(new Object[0]);
        } else if (node instanceof Range range) {
            LongStream.range(
                            0,
                            range.numElements()
                                    .min(scala.math.BigInt.apply(Long.MAX_VALUE))
                                    .longValue())
                    .forEach(i -> out.accept(new Object[] {range.start() + i * range.step()}));
        } else {
            throw unsupported(node.nodeName() + " is not supported");
        }
    }

    private void oneByOne(Window window, Sink out) {
        if (window.windowExpressions().size() == 1) {
            new Frames(this, window).run(out);
            return;
        }
        LogicalPlan stacked = window.child();
        for (Expression function : Trees.plain(window.windowExpressions())) {
            stacked = new Window(Trees.named(List.of(function)), window.partitionSpec(), window.orderSpec(), stacked);
        }
        run(stacked, out);
    }

    OnePass asInAView(LogicalPlan node) {
        try {
            return new OnePass(node, text, this::keep);
        } catch (TurnoutException e) {
            throw unsupported(String.valueOf(e.getMessage()));
        }
    }

    private static Refusal unsupported(String cause) {
        return new Refusal(
                Refusal.Why.UNSUPPORTED,
                cause.replaceFirst(" in a view", "")
                                .replaceFirst("(is not supported|cannot be used)", "$1 in an instant query")
                        + "; turnout sql can run it");
    }

    /** Rows that tie stay in the order in which they came. */
    private void sort(Sort sort, Sink out) {
        List<SortOrder> orders = Trees.list(sort.order());
        List<Expression> values = bound(orders.stream().map(SortOrder::child).toList(), sort.child());
        record Sorted(@Nullable Object[] by, @Nullable Object[] row) {}
        Comparator<Sorted> comparator = Comparator.comparingInt(any -> {
            allowance.tick();
            return 0;
        });
        for (int i = 0; i < orders.size(); i++) {
            int at = i;
            Comparator<Object> ascending =
                    TypeUtils.getInterpretedOrdering(orders.get(i).dataType());
            Comparator<Object> directed =
                    orders.get(i).isAscending() ? ascending : (one, other) -> ascending.compare(other, one);
            Comparator<@Nullable Object> whole =
                    orders.get(i).nullOrdering().sql().endsWith("FIRST")
                            ? Comparator.nullsFirst(directed)
                            : Comparator.nullsLast(directed);
            comparator = comparator.thenComparing((one, other) -> whole.compare(one.by[at], other.by[at]));
        }
        List<Sorted> rows = new ArrayList<>();
        run(
                sort.child(),
                row -> rows.add(new Sorted(allowance.keep(new Tuple("", row).evaluate(values)), allowance.keep(row))));
        rows.sort(comparator);
        rows.forEach(sorted -> out.accept(sorted.row));
    }

    private void limit(LogicalPlan child, long skipped, long most, Sink out) {
        Enough enough = new Enough();
        long[] seen = {0};
        try {
            if (most > 0) {
                run(child, row -> {
                    if (++seen[0] > skipped) {
                        out.accept(row);
                    }
                    if (seen[0] >= most) {
                        throw enough;
                    }
                });
            }
        } catch (Enough e) {
            if (e != enough) {
                throw e;
            }
        }
    }

    private List<Expression> bound(List<Expression> expressions, LogicalPlan input) {
        return expressions.stream()
                .map(expression -> bound(expression, Trees.list(input.output())))
                .toList();
    }

    Expression bound(Expression expression, List<Attribute> columns) {
        Expression answered = withAnswers(expression);
        try {
            return Metered.withCopies(RowExpressions.bound(answered, columns));
        } catch (IllegalArgumentException e) {
            throw unsupported(String.valueOf(e.getMessage()));
        }
    }

    /** Catalyst has made joins of the subqueries that refer to a row. Each of the others has one value. */
    private Expression withAnswers(Expression expression) {
        return Trees.rewrite(expression, node -> {
            if (!(node instanceof SubqueryExpression query)) {
                return Optional.empty();
            }
            if (query.children().nonEmpty() || !(query instanceof ScalarSubquery || query instanceof Exists)) {
                throw unsupported("a subquery is not supported at this place");
            }
            List<@Nullable Object[]> first = new ArrayList<>();
            limit(query.plan(), 0, 1, first::add);
            return Optional.of(new Literal(
                    query instanceof Exists ? (Object) !first.isEmpty() : first.isEmpty() ? null : first.get(0)[0],
                    query.dataType()));
        });
    }
}
