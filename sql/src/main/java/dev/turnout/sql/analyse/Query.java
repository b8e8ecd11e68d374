package dev.turnout.sql.analyse;

import dev.turnout.core.TurnoutException;
import dev.turnout.sql.expression.KsqlAggregates;
import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.expression.UserFunctions;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import dev.turnout.sql.parse.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedSubqueryColumnAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;

/**
 * From a query's text to its resolved plan. A view and a one-off {@code SELECT} both come this way, so they mean the
 * same, and no later step knows a dialect. Call its methods within {@link Catalyst#about}.
 */
public final class Query {
    private static final int MOST_READS = 200;

    /** They depend on when and where they run. */
    private static final Pattern NOT_IN_A_VIEW = Pattern.compile(
            "current_.*|curdate|now|localtimestamp|version|(session_)?window.*|raise_error|assert_true");

    /** They make much memory from little input, so only a process that can be lost may run them. */
    public static final Pattern UNBOUNDED = Pattern.compile("repeat|array_repeat|sequence|space");

    /** How a query is run. */
    public enum Use {
        VIEW,
        INSTANT,
        IN_SPARK
    }

    private final Select select;
    private final Respelled text;
    private final Function<Fragment, Read.Input> relations;
    private final Use use;
    private final UserFunctions functions;
    private final OutermostSelect outermost;
    private int reads;

    /** @param relations gives what a name stands for, or fails */
    public Query(
            Select select, Respelled text, Function<Fragment, Read.Input> relations, UserFunctions functions, Use use) {
        this.functions = functions;
        this.select = select;
        this.text = text;
        this.relations = relations;
        this.use = use;
        outermost = new OutermostSelect(select, text, use == Use.VIEW);
    }

    /** What its outermost {@code SELECT} says of the view's key, once it is resolved. */
    public OutermostSelect outermost() {
        return outermost;
    }

    /**
     * Parses and analyses it.
     *
     * @param aliasesFirst whether in Lenses' GROUP BY an alias hides a column of the same name */
    public LogicalPlan resolve(boolean aliasesFirst) {
        LogicalPlan parsed =
                outermost.rewrite(withReads(new CatalystSqlParser().parseQuery(text.text()), Map.of()), aliasesFirst);
        LogicalPlan plan = Catalyst.resolved(Trees.everywhere(
                parsed,
                node -> Explodes.extracted(Trees.inExpressions(TimeJoins.completed(withOrdinals(node)), this::meant))));
        Allowed.stranger(plan).ifPresent(step -> {
            throw outreach(step);
        });
        if (use == Use.VIEW) {
            Trees.each(plan)
                    .flatMap(node -> Trees.list(node.expressions()).stream())
                    .flatMap(Trees::each)
                    .forEach(this::requireRepeatable);
        }
        return plan;
    }

    private TurnoutException outreach(LogicalPlan step) {
        return Catalyst.placeOf(text, step)
                .error("a SELECT can change nothing, run no program, and read no file; " + step.nodeName()
                        + " is not allowed in it");
    }

    /** Each name becomes a {@link Read} of its own, or a copy of the query that {@code WITH} gave that name. */
    private LogicalPlan withReads(LogicalPlan plan, Map<String, Supplier<LogicalPlan>> named) {
        if (plan instanceof UnresolvedWith with) {
            Map<String, Supplier<LogicalPlan>> scope = named;
            for (var definition : Trees.list(with.cteRelations())) {
                Map<String, Supplier<LogicalPlan>> before = scope;
                scope = new HashMap<>(before);
                scope.put(
                        definition._1().toLowerCase(Locale.ROOT),
                        () -> Trees.everywhere(
                                withReads(definition._2(), before), node -> Trees.inExpressions(node, Query::renewed)));
            }
            return withReads(with.child(), scope);
        }
        if (plan instanceof UnresolvedRelation relation) {
            Fragment name = Catalyst.placeOf(text, plan)
                    .with(relation.multipartIdentifier().mkString("."));
            if (name.text().contains("/")) {
                throw name.error("a SELECT reads streams, tables and views, and no file");
            }
            if (++reads > MOST_READS) {
                throw name.error("a query is limited to " + MOST_READS + " readings of streams, tables and views");
            }
            Supplier<LogicalPlan> query = named.get(name.text().toLowerCase(Locale.ROOT));
            return query != null
                    ? query.get()
                    : Trees.at(
                            plan,
                            () -> new SubqueryAlias(
                                    AliasIdentifier.apply(name.text()), new Read(relations.apply(name))));
        }
        if (TimeJoins.isAsOf(plan)) {
            return Trees.inSubqueries(
                    Trees.over(
                            plan,
                            withReads(plan.children().head(), named),
                            versions(plan.children().last(), named.keySet())),
                    inner -> withReads(inner, named));
        }
        if (plan instanceof UnresolvedTableValuedFunction call
                && !Allowed.isTableFunction(call.name().mkString("."))) {
            throw Catalyst.placeOf(text, plan)
                    .error("the function " + call.name().mkString(".") + " is not allowed in FROM");
        }
        if (plan.nodeName().matches("ScriptTransformation|InsertInto.*|PlanWithUnresolvedIdentifier")) {
            throw outreach(plan);
        }
        return Trees.inSubqueries(
                (LogicalPlan) plan.mapChildren(child -> withReads(child, named)), inner -> withReads(inner, named));
    }

    private LogicalPlan versions(LogicalPlan side, Set<String> named) {
        if (side instanceof SubqueryAlias alias) {
            return Trees.over(side, versions(alias.child(), named));
        }
        Fragment name = Catalyst.placeOf(text, side)
                .with(
                        side instanceof UnresolvedRelation relation
                                ? relation.multipartIdentifier().mkString(".")
                                : "");
        if (name.text().isEmpty() || named.contains(name.text().toLowerCase(Locale.ROOT))) {
            throw name.error("FOR SYSTEM_TIME AS OF takes the name of a declared table, or of a stream");
        }
        return new SubqueryAlias(
                AliasIdentifier.apply(name.text()),
                new Read(relations.apply(name.with(name.text() + TimeJoins.VERSIONS))));
    }

    private static Expression renewed(Expression item) {
        return item instanceof Alias alias ? (Expression) alias.newInstance() : item;
    }

    /** {@code GROUP BY 1} is the first item if that can be grouped by. Otherwise it is a constant, as in ksqlDB. */
    private static LogicalPlan withOrdinals(LogicalPlan node) {
        if (!(node instanceof Aggregate aggregate)) {
            return node;
        }
        List<Expression> items = Trees.plain(aggregate.aggregateExpressions()).stream()
                .map(item -> item instanceof UnresolvedAlias unnamed ? unnamed.child() : Trees.unaliased(item))
                .toList();
        return new Aggregate(
                Trees.seq(Trees.list(aggregate.groupingExpressions()).stream()
                        .map(group -> group instanceof Literal literal
                                        && literal.value() instanceof Integer at
                                        && at >= 1
                                        && at <= items.size()
                                        && items.get(at - 1).exists(UnresolvedAttribute.class::isInstance)
                                        && !aggregates(items.get(at - 1))
                                ? items.get(at - 1)
                                : group)
                        .toList()),
                aggregate.aggregateExpressions(),
                aggregate.child());
    }

    /** Whether a parsed expression has an aggregate of its own query in it. */
    static boolean aggregates(Expression parsed) {
        if (parsed instanceof UnresolvedFunction call) {
            String name = KsqlFunctions.nameOf(call);
            if (Catalyst.isAggregate(name)
                    || KsqlAggregates.NAMES.contains(name)
                    || name.matches("count_distinct|correlation|stddev_sample")) {
                return true;
            }
        }
        return !parsed.nodeName().endsWith("WindowExpression")
                && parsed.children().exists(Query::aggregates);
    }

    private Expression meant(Expression parsed) {
        Trees.each(parsed).forEach(this::requireKnown);
        Expression meant = Trees.upward(
                parsed,
                node -> node instanceof ScalarSubquery query
                        ? ofOneRow(query)
                        : node instanceof UnresolvedFunction call && isUsers(call)
                                ? functions.call(KsqlFunctions.nameOf(call), Trees.list(call.arguments()))
                                : select.dialect() == Dialect.KSQL
                                        ? KsqlFunctions.translate(node)
                                        : KsqlFunctions.withAggregates(node));
        var unused = Trees.each(meant);
        // Spark would name the column by what it was translated to.
        return parsed instanceof UnresolvedAlias unnamed
                        && meant instanceof UnresolvedAlias changed
                        && !meant.fastEquals(parsed)
                        && !Explodes.isIn(parsed)
                ? Trees.alias(
                        changed.child(),
                        org.apache.spark.sql.catalyst.util.package$.MODULE$.toPrettySQL(unnamed.child()))
                : meant;
    }

    /** {@code (SELECT x FROM …)} becomes an aggregate, which has one row, and whose value fails if it had several. */
    private static Expression ofOneRow(ScalarSubquery query) {
        if (query.plan() instanceof Project project
                && Trees.plain(project.projectList()).stream().anyMatch(Query::aggregates)) {
            return query;
        }
        Expression only = Trees.alias(
                KsqlFunctions.fill("ksql_only(count(1), max(_0))", List.of(UnresolvedAttribute.quoted(" value"))),
                "a subquery");
        return query.withNewPlan(new Aggregate(
                Trees.seq(List.of()),
                Trees.named(List.of(only)),
                new UnresolvedSubqueryColumnAliases(Trees.seq(List.of(" value")), query.plan())));
    }

    /** An extension cannot change what a function of SQL's own means. */
    private boolean isUsers(UnresolvedFunction call) {
        return functions.has(KsqlFunctions.nameOf(call))
                && !Catalyst.knows(KsqlFunctions.nameOf(call))
                && KsqlFunctions.translate(call).equals(call);
    }

    private void requireKnown(Expression node) {
        if (node instanceof org.apache.spark.sql.catalyst.analysis.ExpressionWithUnresolvedIdentifier) {
            throw Catalyst.placeOf(text, node).error("IDENTIFIER is not supported");
        }
        if (node instanceof UnresolvedFunction call) {
            String name = KsqlFunctions.nameOf(call);
            boolean sparks = org.apache.spark.sql.catalyst.analysis.FunctionRegistry$.MODULE$
                    .builtin()
                    .functionExists(new org.apache.spark.sql.catalyst.FunctionIdentifier(name));
            if (sparks
                    && (!Catalyst.knows(name)
                            || (use != Use.IN_SPARK && UNBOUNDED.matcher(name).matches())
                            || (use == Use.VIEW && NOT_IN_A_VIEW.matcher(name).matches()))) {
                throw Catalyst.placeOf(text, node).error("the function " + name + " is not allowed");
            }
            if (!Catalyst.knows(name)
                    && !functions.has(name)
                    && KsqlFunctions.translate(node).equals(node)) {
                throw Catalyst.placeOf(text, node)
                        .error("the function " + name + " is unknown, or takes other arguments");
            }
        }
    }

    private void requireRepeatable(Expression node) {
        boolean chance = node instanceof org.apache.spark.sql.catalyst.expressions.Nondeterministic;
        if (chance || node.getClass().getSimpleName().matches("Current(?!Row).*|Now|LocalTimestamp")) {
            throw Catalyst.placeOf(text, node)
                    .error(node.prettyName()
                            + " is not allowed: a view must give the same result whenever it is computed");
        }
    }
}
