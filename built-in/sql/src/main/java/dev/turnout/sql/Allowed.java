package dev.turnout.sql;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.JavaConverters;

/**
 * What a one-off {@code SELECT} may consist of. Anything that is not listed here is refused, so nothing that a library
 * or a later Spark adds can reach a file, a program or the JVM.
 */
final class Allowed {
    private static final String PLANS = "org.apache.spark.sql.catalyst.plans.logical.";

    private static final Set<String> STEPS = Set.of(
            "Project",
            "Filter",
            "Aggregate",
            "Expand",
            "Generate",
            "Join",
            "LateralJoin",
            "Union",
            "Intersect",
            "Except",
            "Distinct",
            "Sort",
            "GlobalLimit",
            "LocalLimit",
            "Offset",
            "Window",
            "Sample",
            "SubqueryAlias",
            "View",
            "WithCTE",
            "CTERelationDef",
            "CTERelationRef",
            "LocalRelation",
            "OneRowRelation",
            "Range",
            "ResolvedHint",
            "Repartition",
            "RepartitionByExpression",
            "RebalancePartitions");

    /** Groups of Spark's own functions, as its reference has them. */
    private static final Set<String> FUNCTION_GROUPS = Stream.of(
                    "agg array binary bitwise collection conditional conversion csv datetime generator hash json lambda map math predicate string struct url window"
                            .split(" "))
            .map(group -> group + "_funcs")
            .collect(Collectors.toSet());

    private static final Set<String> OTHER_FUNCTIONS = Set.of(
            "typeof",
            "uuid",
            "assert_true",
            "raise_error",
            "equal_null",
            "aes_encrypt",
            "aes_decrypt",
            "try_aes_decrypt",
            "monotonically_increasing_id",
            "hll_sketch_estimate",
            "hll_union",
            "version");

    private static final Set<String> TABLE_FUNCTIONS = Set.of(
            "range",
            "explode",
            "explode_outer",
            "posexplode",
            "posexplode_outer",
            "inline",
            "inline_outer",
            "json_tuple",
            "stack");

    private Allowed() {}

    /** Takes every other function out of a session. Analysing a call may already open a file, so this comes first. */
    static void restrict(SparkSession session) {
        FunctionRegistry functions = session.sessionState().functionRegistry();
        JavaConverters.seqAsJavaList(functions.listFunction()).stream()
                .filter(function -> !OTHER_FUNCTIONS.contains(function.funcName())
                        && !FunctionRegistry$.MODULE$
                                .builtin()
                                .lookupFunction(function)
                                .exists(info -> FUNCTION_GROUPS.contains(info.getGroup())))
                .forEach(functions::dropFunction);
        TableFunctionRegistry tables = session.sessionState().tableFunctionRegistry();
        JavaConverters.seqAsJavaList(tables.listFunction()).stream()
                .filter(function -> !TABLE_FUNCTIONS.contains(function.funcName()))
                .forEach(tables::dropFunction);
    }

    /** The name of a step of an analysed plan, or of one of its subqueries, that is not allowed. */
    static Optional<String> stranger(LogicalPlan plan) {
        // Rows that are in memory already: those of the streams, tables and views that were registered.
        boolean listed = plan instanceof org.apache.spark.sql.execution.LogicalRDD
                || (plan.getClass().getName().equals(PLANS + plan.nodeName()) && STEPS.contains(plan.nodeName()));
        return !listed
                ? Optional.of(plan.nodeName())
                : Stream.of(plan.children(), plan.subqueries())
                        .flatMap(inner -> JavaConverters.seqAsJavaList(inner).stream())
                        .flatMap(inner -> stranger(inner).stream())
                        .findFirst();
    }
}
