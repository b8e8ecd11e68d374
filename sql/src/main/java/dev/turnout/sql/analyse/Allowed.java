package dev.turnout.sql.analyse;

import dev.turnout.sql.expression.Trees;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * What a query may consist of. Anything that is not listed here is refused, so nothing that a library or a later Spark
 * adds can reach a file, a program or the JVM.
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

    /** Takes every other function away. Analysing a call may already open a file, so this comes first. */
    static void restrict(FunctionRegistry functions, TableFunctionRegistry tables) {
        Trees.list(functions.listFunction()).stream()
                .filter(function -> !OTHER_FUNCTIONS.contains(function.funcName())
                        && !functions
                                .lookupFunction(function)
                                .exists(info -> FUNCTION_GROUPS.contains(info.getGroup())))
                .toList()
                .forEach(functions::dropFunction);
        Trees.list(tables.listFunction()).stream()
                .filter(function -> !TABLE_FUNCTIONS.contains(function.funcName()))
                .toList()
                .forEach(tables::dropFunction);
    }

    static boolean isTableFunction(String name) {
        return TABLE_FUNCTIONS.contains(name.toLowerCase(Locale.ROOT));
    }

    /** A step of an analysed plan, or of one of its subqueries, that is not allowed. */
    static Optional<LogicalPlan> stranger(LogicalPlan plan) {
        return Trees.each(plan)
                .filter(step -> !(step instanceof Read
                        || STEPS.contains(step.getClass().getName().replace(PLANS, ""))))
                .findFirst();
    }
}
