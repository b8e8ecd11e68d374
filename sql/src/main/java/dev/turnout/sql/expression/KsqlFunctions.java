package dev.turnout.sql.expression;

import static java.util.stream.Collectors.joining;

import dev.turnout.sql.parse.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * The functions and operators that Spark names or defines otherwise than ksqlDB. Most have a {@link Meanings meaning} in Spark SQL; those whose names start with {@code ksql_} depend on their arguments' types, or have a body in Java.
 */
public final class KsqlFunctions {
    public static final String AS_VALUE = "as_value";

    /** Gives the start and the end of each window that holds a time. */
    public static final String WINDOWS = "ksql_windows";

    private KsqlFunctions() {}

    /** Spark calls each once it knows the types of its arguments. */
    public static void addTo(FunctionRegistry functions) {
        BiConsumer<String, Function<List<Expression>, Expression>> add =
                (name, builder) -> functions.createOrReplaceTempFunction(
                        name, arguments -> builder.apply(Trees.list(arguments)), "built-in");
        add.accept("ksql_divide", both -> {
            boolean whole = both.stream().allMatch(each -> each.dataType() instanceof IntegralType);
            boolean small = both.stream().noneMatch(each -> each.dataType() instanceof LongType);
            return fill(
                    !whole
                            ? "_0 / _1"
                            : small
                                    ? "cast(cast(_0 AS BIGINT) DIV cast(_1 AS BIGINT) AS INT)"
                                    : "cast(_0 AS BIGINT) DIV cast(_1 AS BIGINT)",
                    both);
        });
        add.accept(
                "ksql_add",
                both -> fill(
                        both.stream().allMatch(each -> each.dataType() instanceof StringType)
                                ? "concat(_0, _1)"
                                : "_0 + _1",
                        both));
        add.accept("ksql_floor", one -> Numbers.toWhole("floor", one.get(0)));
        add.accept("ksql_ceil", one -> Numbers.toWhole("ceil", one.get(0)));
        add.accept("ksql_round", Numbers::round);
        add.accept("ksql_trunc", Numbers::trunc);
        add.accept(
                "ksql_concat",
                all -> fill(
                        all.stream().anyMatch(each -> each.dataType() instanceof BinaryType)
                                ? IntStream.range(0, all.size())
                                        .mapToObj(i -> "coalesce(_" + i + ", X'')")
                                        .collect(joining(", ", "concat(", ")"))
                                : IntStream.range(0, all.size())
                                        .mapToObj(i -> ", _" + i)
                                        .collect(joining("", "concat_ws(''", ")")),
                        all));
        add.accept("ksql_format", TimePatterns::format);
        add.accept("ksql_parse", TimePatterns::parse);
        add.accept(AS_VALUE, one -> new Computed(AS_VALUE, one.get(0).dataType(), one, values -> values[0]));
        // The value of a subquery that may have one row at most, given how many it has.
        add.accept(
                "ksql_only",
                both -> fill(
                        "if(_0 > 1, _2, _1)",
                        List.of(
                                both.get(0),
                                both.get(1),
                                new Computed("subquery", both.get(1).dataType(), both.subList(0, 1), values -> {
                                    throw new IllegalStateException(
                                            "a subquery that stands for one value has more than one row");
                                }))));
        add.accept(
                WINDOWS,
                three -> new Computed(
                        WINDOWS,
                        DataTypes.createArrayType(StructType.fromDDL("start LONG, end LONG")),
                        three,
                        values -> windowsAround((Long) values[0], new Windows((Long) values[1], (Long) values[2]))));
        JsonFunctions.addTo(add);
        TextFunctions.addTo(add);
        CollectionFunctions.addTo(add);
        TimeFunctions.addTo(add);
        KsqlAggregates.addTo(functions);
    }

    private static GenericArrayData windowsAround(long time, Windows windows) {
        List<InternalRow> bounds = new ArrayList<>();
        windows.startsAround(
                time, start -> bounds.add(new GenericInternalRow(new Object[] {start, start + windows.size()})));
        return new GenericArrayData(bounds.toArray());
    }

    static List<Expression> texts(List<Expression> arguments) {
        return arguments.stream()
                .map(argument -> Trees.cast(argument, DataTypes.StringType))
                .toList();
    }

    public static String nameOf(UnresolvedFunction function) {
        return function.nameParts().mkString(".").toLowerCase(Locale.ROOT);
    }

    /** One node of a parsed expression, with ksqlDB's aggregates. Lenses' dialect has those too. */
    public static Expression withAggregates(Expression node) {
        return node instanceof UnresolvedFunction call
                ? KsqlAggregates.translate(nameOf(call), call).orElse(node)
                : node.nodeName().endsWith("WindowExpression") ? KsqlAggregates.overWindow(node) : node;
    }

    /** One node of a parsed expression, with all of ksqlDB's meaning. */
    public static Expression translate(Expression node) {
        List<Expression> arguments = Trees.list(node.children());
        if (node instanceof Divide || node instanceof Add) {
            return fill(node instanceof Add ? "ksql_add(_0, _1)" : "ksql_divide(_0, _1)", arguments);
        }
        // A text names a struct's field or a map's key, which Spark reads as ksqlDB does.
        if (node instanceof UnresolvedExtractValue subscript && !isText(subscript.extraction())) {
            return fill("try_element_at(_0, _1)", arguments);
        }
        if (node instanceof BinaryComparison comparison
                && isText(comparison.right())
                && comparison.left() instanceof UnresolvedAttribute column
                && column.nameParts().last().matches("(?i)ROWTIME|WINDOWSTART|WINDOWEND")) {
            return (Expression) node.withNewChildren(
                    Trees.seq(List.of(column, fill("unix_millis(to_timestamp(_0))", List.of(comparison.right())))));
        }
        if (node instanceof BinaryComparison comparison
                && isText(comparison.right())
                && comparison.right().toString().matches("\\d\\d:\\d\\d[:.\\d]*")) {
            return (Expression) node.withNewChildren(
                    Trees.seq(List.of(comparison.left(), fill("ksql_time_beside(_0, _1)", arguments))));
        }
        if (node instanceof Cast cast && cast.dataType().equals(Types.TIME)) {
            Expression time = fill("ksql_time(_0)", arguments);
            return cast.isTryCast() ? new TryEval(time) : time;
        }
        if (!(node instanceof UnresolvedFunction function)) {
            return withAggregates(node);
        }
        String name = nameOf(function);
        if (name.matches("windowstart|windowend") && arguments.isEmpty()) {
            return UnresolvedAttribute.quoted(name.toUpperCase(Locale.ROOT));
        }
        if (name.equals("reduce")
                && arguments.size() == 3
                && arguments.get(2) instanceof LambdaFunction lambda
                && lambda.arguments().size() == 3) {
            return CollectionFunctions.reduceMap(arguments.get(0), arguments.get(1), lambda);
        }
        if (name.matches("timestampsub|(date|time)(add|sub)")
                && arguments.size() == 3
                && arguments.get(0) instanceof UnresolvedAttribute unit
                && unit.name().matches("(?i)(MILLISECOND|SECOND|MINUTE|HOUR|DAY)S?")) {
            String moved = "timestampadd(%s, %s_1, _2)"
                    .formatted(unit.name().replaceFirst("(?i)S$", ""), name.endsWith("sub") ? "-" : "");
            return fill(
                    name.startsWith("date")
                            ? "cast(" + moved + " AS DATE)"
                            : name.startsWith("timestamp")
                                    ? moved
                                    : "ksql_time(" + moved.replace("_2", "ksql_time_of(_2)") + ")",
                    arguments);
        }
        String meaning = Meanings.of(name, arguments.size());
        boolean sparks = name.equals("array_sort") && arguments.stream().anyMatch(LambdaFunction.class::isInstance);
        return meaning == null || sparks ? withAggregates(node) : fill(meaning, arguments);
    }

    private static boolean isText(Expression parsed) {
        return parsed instanceof Literal literal && literal.dataType() instanceof StringType;
    }

    /** Each node is made anew, so that a complaint about it points at the query and not into the template. */
    public static Expression fill(String template, List<Expression> arguments) {
        return filled(new CatalystSqlParser().parseExpression(template), arguments);
    }

    private static Expression filled(Expression node, List<Expression> arguments) {
        if (node instanceof UnresolvedAttribute slot) {
            return arguments.get(Integer.parseInt(slot.name().substring(1)));
        }
        return node.children().isEmpty()
                ? node
                : (Expression) node.withNewChildrenInternal(Trees.<Expression>seq(Trees.list(node.children()).stream()
                                .map(child -> filled(child, arguments))
                                .toList())
                        .toIndexedSeq());
    }
}
