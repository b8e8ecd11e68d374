package dev.turnout.sql.analyse;

import dev.turnout.api.Labels;
import dev.turnout.core.TurnoutException;
import dev.turnout.sql.expression.Checks;
import dev.turnout.sql.expression.KsqlFunctions;
import dev.turnout.sql.expression.Trees;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Respelled;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry$;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.internal.SQLConf;

/** Spark's analyser, with no session, no catalogue and no way out, and its complaints in the script's terms. */
public final class Catalyst {
    private static final FunctionRegistry FUNCTIONS =
            FunctionRegistry$.MODULE$.builtin().clone();
    private static final Analyzer ANALYZER = analyzer();
    private static final Pattern QUOTED = Pattern.compile("\"([\\w.]+)\"");

    private Catalyst() {}

    private static Analyzer analyzer() {
        TableFunctionRegistry tables = TableFunctionRegistry$.MODULE$.builtin().clone();
        Allowed.restrict(FUNCTIONS, tables);
        KsqlFunctions.addTo(FUNCTIONS);
        return new Analyzer(new SessionCatalog(
                new InMemoryCatalog(new SparkConf(false), new org.apache.hadoop.conf.Configuration(false)),
                FUNCTIONS,
                tables));
    }

    /** Runs a step of compilation under fixed settings, and gives Spark's complaints their place in the text. */
    public static synchronized <T> T about(Respelled text, Supplier<T> step) {
        SQLConf conf = new SQLConf();
        Map.of(
                        "session.timeZone",
                        "UTC",
                        "lateralColumnAlias.enableImplicitResolution",
                        "false",
                        "legacy.timeParserPolicy",
                        "CORRECTED",
                        "groupByOrdinal",
                        "false",
                        "analyzer.maxIterations",
                        "1000",
                        "optimizer.nestedSchemaPruning.enabled",
                        "false")
                .forEach((name, value) -> conf.setConfString("spark.sql." + name, value));
        try {
            return SQLConf.withExistingConf(conf, step::get);
        } catch (Exception | StackOverflowError e) { // Spark throws checked exceptions without declaring them.
            throw complaint(text, e);
        }
    }

    static TurnoutException complaint(Respelled text, Throwable thrown) {
        if (thrown instanceof TurnoutException known) {
            return known;
        }
        String cause = thrown instanceof StackOverflowError
                ? "the query is too long"
                : String.valueOf(thrown.getMessage())
                        .strip()
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceAll("^\\[[A-Z_.]+] |[;(] ?line \\d+,? pos \\d+[;)]?|;$", "");
        Matcher name = QUOTED.matcher(cause);
        if (!(thrown instanceof AnalysisException failure)) {
            return new TurnoutException(String.valueOf(text.at(0).error(cause).getMessage()), thrown);
        }
        if (String.valueOf(failure.getErrorClass()).equals("MISSING_AGGREGATION") && name.find()) {
            return text.find(name.group(1)).error(name.group(1) + " must be in GROUP BY, or inside an aggregate");
        }
        if (String.valueOf(failure.getErrorClass()).equals("DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN")) {
            cause = "expected a condition: " + cause;
        }
        Fragment place = failure.line().isDefined() && failure.startPosition().isDefined()
                ? text.at((int) failure.line().get(), (int)
                        failure.startPosition().get())
                : name.find() ? text.find(name.group(1)) : text.at(0);
        return place.error(cause);
    }

    /** Where the text has a node. */
    public static Fragment placeOf(Respelled text, TreeNode<?> node) {
        var origin = node.origin();
        return origin.line().isDefined() && origin.startPosition().isDefined()
                ? text.at(
                        (int) origin.line().get(), (int) origin.startPosition().get())
                : text.at(0);
    }

    static boolean knows(String function) {
        return FUNCTIONS.functionExists(new FunctionIdentifier(function));
    }

    static boolean isAggregate(String function) {
        return FUNCTIONS.lookupFunction(new FunctionIdentifier(function)).exists(info -> info.getGroup()
                .equals("agg_funcs"));
    }

    static LogicalPlan resolved(LogicalPlan parsed) {
        return ANALYZER.executeAndCheck(parsed, new QueryPlanningTracker(scala.Option.empty()));
    }

    /** A resolved plan whose expressions can be evaluated, and fail where they would be wrong; see {@link Checks}. */
    static LogicalPlan checked(LogicalPlan resolved) {
        LogicalPlan replaced = Trees.everywhere(resolved, node -> Trees.inExpressions(node, Catalyst::replaced));
        return Trees.everywhere(
                replaced,
                node -> Trees.inExpressions(
                        node,
                        expression -> Checks.of(
                                expression,
                                expression instanceof Alias alias
                                                && !alias.name().matches(" .*|_groupingexpression")
                                        ? alias.name()
                                        : clauseOf(node, expression))));
    }

    private static Expression replaced(Expression expression) {
        return Trees.rewrite(
                expression,
                node -> node instanceof org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable shorthand
                        ? Optional.of(replaced(Trees.at(node, shorthand::replacement)))
                        : Optional.empty());
    }

    private static String clauseOf(LogicalPlan node, Expression expression) {
        return switch (node.nodeName()) {
            case "Filter" -> "the condition";
            case "Join" -> "ON";
            case "Sort" -> "ORDER BY";
            default -> Labels.shortened(Trees.unaliased(expression).sql(), 60);
        };
    }
}
