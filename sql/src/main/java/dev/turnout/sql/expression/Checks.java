package dev.turnout.sql.expression;

import dev.turnout.sql.format.Typed;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Makes an analysed expression strict. By default Spark lets {@code a * b} wrap, and makes {@code CAST('x' AS INT)} NULL
 * without a word. Here each function that can go wrong is made to fail when it does, and is {@link Checked}.
 */
public final class Checks {
    /** Spark's classes that cannot fail. Catalyst's rules must recognise the first of them, and the others are spared the cost. */
    private static final Set<String> SAFE = Set.of(
            "And",
            "Or",
            "Not",
            "EqualTo",
            "EqualNullSafe",
            "LessThan",
            "LessThanOrEqual",
            "GreaterThan",
            "GreaterThanOrEqual",
            "In",
            "IsNull",
            "IsNotNull",
            "If",
            "CaseWhen",
            "LambdaFunction",
            "CreateNamedStruct",
            "CreateArray",
            "GetStructField",
            "KnownNotNull",
            "Upper",
            "Lower",
            "Length",
            "Substring",
            "Concat",
            "ConcatWs",
            "Size",
            "Year",
            "Month",
            "DayOfMonth",
            "Greatest",
            "Least",
            "ArrayContains",
            "SortArray",
            "BitwiseAnd");

    /** Spark's classes that give NULL when they fail, and do not throw. */
    private static final Set<String> QUIET = Set.of(
            "GetTimestamp",
            "ToUnixTimestamp",
            "UnixTimestamp",
            "MakeDate",
            "MakeTimestamp",
            "NextDay",
            "TruncDate",
            "TruncTimestamp",
            "Log",
            "Log2",
            "Log10",
            "Log1p",
            "Logarithm",
            "Factorial",
            "Conv",
            "Unhex",
            "MakeInterval",
            "FormatNumber",
            "CheckOverflow",
            "Round",
            "BRound",
            "Floor",
            "Ceil");

    private Checks() {}

    /**
     * The strict form of an expression.
     *
     * @param column the column or the clause that it stands in */
    public static Expression of(Expression analysed, String column) {
        return Trees.upward(analysed, node -> checked(node, column));
    }

    private static Expression checked(Expression node, String column) {
        if (node instanceof org.apache.spark.sql.catalyst.expressions.aggregate.Sum sum
                && EvalMode.LEGACY().equals(sum.evalMode())) {
            // For a sum that Spark computes itself, in a one-off query.
            return new org.apache.spark.sql.catalyst.expressions.aggregate.Sum(sum.child(), EvalMode.ANSI());
        }
        if (node instanceof Coalesce || node instanceof TryEval) {
            return Checked.isIn(node) ? new Checked(node, column, false) : node;
        }
        Expression metered = node instanceof Cast cast && !cast.isTryCast()
                ? TimeFunctions.cast(cast).orElse(node)
                : Metered.of(node);
        return isSafe(metered)
                ? metered
                : new Checked(
                        strict(metered), column, QUIET.contains(node.getClass().getSimpleName()));
    }

    private static boolean isSafe(Expression node) {
        if (node instanceof Cast cast) {
            return cast.isTryCast()
                    || (Cast.canUpCast(cast.child().dataType(), cast.dataType())
                            && !Typed.isNested(cast.dataType())
                            && !(cast.dataType() instanceof TimestampType)
                            && !Cast.forceNullable(cast.child().dataType(), cast.dataType()));
        }
        return node.children().isEmpty()
                || SAFE.contains(node.getClass().getSimpleName())
                || KsqlAggregates.isOne(node)
                || Computed.is(node, KsqlFunctions.AS_VALUE)
                || TimeFunctions.isClause(node)
                || Stream.of(
                                Unevaluable.class,
                                NamedExpression.class,
                                AggregateFunction.class,
                                WindowFunction.class,
                                Generator.class,
                                Nondeterministic.class)
                        .anyMatch(kind -> kind.isInstance(node));
    }

    private static Expression strict(Expression node) {
        if (node instanceof Cast cast) {
            boolean written = cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isDefined();
            return new Cast(
                    written ? Structs.byName(cast.child(), cast.dataType()) : cast.child(),
                    cast.dataType(),
                    cast.timeZoneId(),
                    EvalMode.ANSI());
        }
        if (node instanceof UnaryMinus minus) {
            return new UnaryMinus(minus.child(), true);
        }
        if (node instanceof Abs abs) {
            return new Abs(abs.child(), true);
        }
        if (!(node instanceof BinaryArithmetic arithmetic)
                || node.productArity() != 3
                || !EvalMode.LEGACY().equals(node.productElement(2))) {
            return Strict.of(node);
        }
        if (node instanceof Add || node instanceof Subtract || node instanceof Multiply) {
            boolean bounded = node.dataType() instanceof DecimalType decimal
                    && decimal.precision() == DecimalType.MAX_PRECISION();
            if (bounded || node.dataType() instanceof DoubleType) {
                return Numbers.exact(arithmetic);
            }
        }
        return (Expression) node.makeCopy(new Object[] {arithmetic.left(), arithmetic.right(), EvalMode.ANSI()});
    }
}
