package dev.turnout.sql.lower;

import static java.util.stream.Collectors.joining;

import dev.turnout.api.Labels;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.plan.Plan;
import dev.turnout.sql.analyse.Catalyst;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.analyse.RowExpressions;
import dev.turnout.sql.expression.Checked;
import dev.turnout.sql.expression.Computed;
import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.expression.Windows;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.run.FixedRows;
import dev.turnout.sql.run.Outlet;
import dev.turnout.sql.run.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns one optimised query into operators, node by node. It changes nothing until {@link #commit}, so a query that it
 * refuses leaves no trace. The nodes that keep state are in {@link Joins}, {@link Aggregates} and {@link Orderings}.
 */
final class Lowering {
    /** Each level is one more stage of every micro-batch. */
    static final int MOST_LEVELS = 40;

    private static final int LONGEST_DESCRIPTION = 500;

    /** What SQL calls the nodes that have no operator. */
    private static final Map<String, String> SQL_NAMES = Map.of(
            "Sample",
            "TABLESAMPLE",
            "Offset",
            "OFFSET without LIMIT",
            "Range",
            "RANGE",
            "LateralJoin",
            "LATERAL over such a subquery");

    private final String view;
    private Respelled text;
    private final List<Consumer<SqlPlan>> changes = new ArrayList<>();
    private final Map<String, Integer> steps = new HashMap<>();
    private int stages;

    Lowering(String view, Respelled text) {
        this.view = view;
        this.text = text;
    }

    /** Goes on with another query of the same view. */
    void turnTo(Respelled other) {
        text = other;
    }

    /** The rows of a whole query, with exactly its columns. */
    Lowered query(LogicalPlan plan) {
        Lowered rows = lower(plan, Need.IDENTITY).select(Trees.list(plan.output()));
        if (rows.level() > MOST_LEVELS) {
            throw text.at(0)
                    .error("a view is limited to " + MOST_LEVELS + " levels of joins and aggregations below it");
        }
        return rows;
    }

    void commit(SqlPlan plan) {
        changes.forEach(change -> change.accept(plan));
    }

    Lowered lower(LogicalPlan node, Need need) {
        if (node instanceof Read read) {
            return read(read);
        }
        if (node instanceof Project project) {
            List<Expression> items = Trees.plain(project.projectList());
            return project(
                    node,
                    project.child() instanceof Join join
                            ? new Joins(this, join).lower(project.references(), need.with(items))
                            : lower(project.child(), need.with(items)),
                    items,
                    need);
        }
        if (node instanceof Filter filter) {
            return filter(filter, need);
        }
        if (node instanceof Aggregate aggregate) {
            return new Aggregates(this, aggregate).lower(need);
        }
        if (node instanceof Join join) {
            return new Joins(this, join).lower(join.outputSet(), need);
        }
        if (node instanceof Window window) {
            return new Orderings(this).window(window, List.of());
        }
        if (node instanceof GlobalLimit limit) {
            return new Orderings(this).limit(limit);
        }
        if (node instanceof Generate generate) {
            return generate(generate, need, false);
        }
        if (node instanceof Union || node instanceof Expand) {
            return union(branches(node, need), Trees.list(node.output()));
        }
        if (node instanceof LocalRelation || node instanceof OneRowRelation) {
            return values(node);
        }
        if (node instanceof Sort sort) {
            // Rows have no order on their way. A view's own ORDER BY gives its ranking.
            return lower(sort.child(), need);
        }
        String name = SQL_NAMES.getOrDefault(node.nodeName(), node.nodeName());
        throw refusal(name.replaceFirst(" .*", ""), name + " is not supported in a view");
    }

    private Lowered read(Read read) {
        if (!(read.relation() instanceof Relation relation)) {
            throw refusal(read, read.relation().name() + " is a view in Java, which a view in SQL cannot read");
        }
        Outlet rows = new Outlet();
        changes.add(plan -> {
            plan.reads(view, relation.part());
            relation.rows().into(view, relation.schema(), relation.topic()).feed(rows);
        });
        List<Set<ExprId>> key = relation.keys().stream()
                .map(column -> Set.of(read.columns().get(column).exprId()))
                .toList();
        String timedBy = relation.timedBy();
        return new Lowered(
                read.columns(),
                timedBy == null
                        ? rows
                        : rows.expecting(relation.visible(), "ROWTIME: " + timedBy + " holds no time that can be read"),
                relation.level(),
                relation.kind().isKeyed() ? key : null,
                relation.topic(),
                relation.kind() == Kind.STREAM && relation.level() == 0,
                null,
                relation.step());
    }

    /** A select list that only leaves columns out needs no step. */
    Lowered project(LogicalPlan node, Lowered input, List<Expression> items, Need need) {
        return items.stream().allMatch(Attribute.class::isInstance)
                ? input
                : withSubqueries(node, input, items, need.with(items))
                        .select(items.stream().map(Lowering::withoutSubqueries).toList());
    }

    private Lowered filter(Filter filter, Need need) {
        List<Expression> condition = List.of(filter.condition());
        Lowered input = filter.child() instanceof Window window
                ? new Orderings(this)
                        .window(window, Trees.conjuncts(filter.condition()).toList())
                : lower(filter.child(), need.with(condition));
        Lowered rows = withSubqueries(filter, input, condition, need.with(condition));
        return rows.then(
                rows.outlet().where(RowExpressions.bound(withoutSubqueries(filter.condition()), rows.columns())),
                step(input.grouping() == null ? "where" : "having", "FILTER", describe(condition), rows.step()));
    }

    /** The windows that a node puts its rows in; empty if it does something else. */
    static Optional<Windows> windowsOf(LogicalPlan node) {
        return Optional.of(node)
                .filter(Generate.class::isInstance)
                .map(generate -> Checked.inner(((Expression) ((Generate) generate).generator())
                        .children()
                        .head()))
                .filter(list -> Computed.is(list, KsqlFunctions.WINDOWS))
                .map(list -> new Windows((Long) list.children().apply(1).eval(InternalRow.empty()), (Long)
                        list.children().apply(2).eval(InternalRow.empty())));
    }

    /** @param byPanes see {@link Outlet#window} */
    Lowered generate(Generate node, Need need, boolean byPanes) {
        List<Expression> generator = List.of((Expression) node.generator());
        Lowered input =
                withSubqueries(node, lower(node.child(), need.with(generator)), generator, need.with(generator));
        Expression bound = RowExpressions.bound(withoutSubqueries(generator.get(0)), input.columns());
        List<Attribute> columns = Stream.concat(input.columns().stream(), Trees.list(node.generatorOutput()).stream())
                .toList();
        Windows windows = windowsOf(node).orElse(null);
        if (windows != null) {
            Expression time = Checked.inner(bound.children().head()).children().head();
            return input.multiplied(
                    columns,
                    input.outlet().window(time, windows, byPanes),
                    step(
                            "window",
                            "SPLIT",
                            Duration.ofMillis(windows.size()) + " every " + Duration.ofMillis(windows.advance()),
                            input.step()));
        }
        return input.multiplied(
                columns,
                input.outlet().generate(bound, node.generator().elementSchema(), node.outer()),
                step("explode", "SPLIT", describe(generator), input.step()));
    }

    /** The queries of a {@code UNION ALL}, or the rows once for each grouping set of a {@code ROLLUP}. */
    private List<Lowered> branches(LogicalPlan node, Need need) {
        if (!(node instanceof Expand expand)) {
            return Trees.list(node.children()).stream()
                    .map(child -> lower(child, need).select(Trees.list(child.output())))
                    .toList();
        }
        Lowered input = lower(expand.child(), need);
        return Trees.list(expand.projections()).stream()
                .map(set -> input.select(Trees.list(set).stream()
                        .map(value -> Trees.alias(Trees.unaliased(value), "value"))
                        .toList()))
                .toList();
    }

    /** @param branches each with columns of these types, in this order */
    Lowered union(List<Lowered> branches, List<Attribute> columns) {
        Outlet all = new Outlet();
        for (int i = 0; i < branches.size(); i++) {
            branches.get(i).outlet().marked("+" + i).feed(all);
        }
        Set<@Nullable String> topics =
                branches.stream().map(Lowered::topic).collect(Collectors.toCollection(HashSet::new));
        return new Lowered(
                columns,
                all,
                branches.stream().mapToInt(Lowered::level).max().orElseThrow(),
                null,
                topics.contains(null)
                        ? null
                        : topics.size() == 1 ? topics.iterator().next() : "",
                branches.stream().allMatch(Lowered::onlyGrows),
                null,
                step(
                        "union",
                        "JOIN",
                        "all rows of each",
                        branches.stream().map(Lowered::step).distinct().toArray(String[]::new)));
    }

    private Lowered values(LogicalPlan node) {
        List<Attribute> columns = Trees.list(node.output());
        List<InternalRow> rows =
                node instanceof LocalRelation values ? Trees.list(values.data()) : List.of(InternalRow.empty());
        FixedRows operator = new FixedRows(
                stage(0),
                rows.stream()
                        .map(row -> Trees.list(row.toSeq(node.schema())).toArray())
                        .toList(),
                new Outlet());
        add(operator);
        return new Lowered(
                columns,
                operator.results().into(view, Lowered.schemaOf(columns), null),
                1,
                rows.size() <= 1 ? List.of() : null,
                null,
                false,
                null,
                step("values", "SELECT", rows.size() + " rows"));
    }

    /**
     * Catalyst has made joins of the subqueries that refer to a row. Each that does not has one value for all rows, so
     * it is joined on no key, and gives the rows one more column; see {@link #withoutSubqueries}.
     */
    Lowered withSubqueries(LogicalPlan node, Lowered input, List<? extends Expression> expressions, Need need) {
        Lowered rows = input;
        for (Expression inner : expressions.stream()
                .flatMap(Trees::each)
                .filter(SubqueryExpression.class::isInstance)
                .toList()) {
            SubqueryExpression query = (SubqueryExpression) inner;
            if (query.children().nonEmpty() || !(query instanceof ScalarSubquery || query instanceof Exists)) {
                throw refusal(query, "a subquery is not supported at this place in a view");
            }
            if (!rows.has(columnOf(query))) {
                rows = Joins.withSubquery(this, node, rows, query, columnOf(query), need);
            }
        }
        return rows;
    }

    static Expression withoutSubqueries(Expression expression) {
        return Trees.rewrite(
                expression,
                node -> node instanceof SubqueryExpression query ? Optional.of(columnOf(query)) : Optional.empty());
    }

    private static Attribute columnOf(SubqueryExpression query) {
        return Trees.column("subquery", query.dataType()).withExprId(query.exprId());
    }

    /** State holds values as text, which a few of Spark's types do not have. */
    void requireStorable(TreeNode<?> place, List<? extends Expression> values) {
        values.stream()
                .filter(value -> Typed.cqlType(value.dataType()).isEmpty())
                .forEach(value -> {
                    throw refusal(
                            place,
                            "a value of type " + value.dataType().simpleString()
                                    + " cannot be grouped by, aggregated, sorted or joined in a view");
                });
    }

    TurnoutException refusal(TreeNode<?> place, String cause) {
        return Catalyst.placeOf(text, place).error(cause);
    }

    /** A refusal that points at the first use of a word, for a clause whose node does not know its own place. */
    TurnoutException refusal(String word, String cause) {
        return text.find(word).error(cause);
    }

    String view() {
        return view;
    }

    /** No view's name holds the character between the two parts of an operator's. */
    Stage stage(int inputLevel) {
        return new Stage(view, view + "\2" + ++stages, inputLevel);
    }

    void add(Plan.Part operator) {
        changes.add(plan -> plan.add(operator));
    }

    /** Adds a node to the graph that {@code EXPLAIN} lists, and returns its name. */
    String step(String kind, String type, String description, String... parents) {
        int number = steps.merge(kind, 1, Integer::sum);
        String name = kind + " " + view + (number > 1 || kind.equals("join") ? " " + number : "");
        changes.add(plan -> plan.step(
                name, type, Labels.shortened(description.replaceAll("\\s+", " "), LONGEST_DESCRIPTION), parents));
        return name;
    }

    static String describe(List<? extends Expression> expressions) {
        return expressions.stream()
                .map(expression -> org.apache.spark.sql.catalyst.util.package$.MODULE$.toPrettySQL(
                        Trees.unaliased(withoutSubqueries(expression))))
                .collect(joining(", "));
    }
}
