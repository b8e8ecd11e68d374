package dev.turnout.sql.expression;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/**
 * The aggregates that Spark lacks. For Catalyst, {@code TOPK(x, 3)} is {@code topk(first(x), 3)}: a function that is never
 * evaluated, around an aggregate that is never computed. Only Turnout's own operators know what it stands for.
 */
public final class KsqlAggregates {
    public static final List<String> NAMES =
            List.of("topk", "topkdistinct", "latest_by_offset", "earliest_by_offset", "histogram");

    private static final int LARGEST_K = 1000;

    private KsqlAggregates() {}

    public static boolean isOne(Expression analysed) {
        return analysed instanceof Computed && NAMES.contains(analysed.prettyName());
    }

    /** A parsed call, as Catalyst is to see it; empty if it is none of ksqlDB's aggregates. */
    static Optional<Expression> translate(String name, UnresolvedFunction call) {
        List<Expression> arguments = Trees.list(call.arguments());
        if (name.equals("count_distinct")) {
            return Optional.of(like(call, "count", arguments, true));
        }
        if (name.equals("count") && arguments.isEmpty()) {
            return Optional.of(like(call, name, List.of(new Literal(1, DataTypes.IntegerType)), false));
        }
        if (name.equals("collect_set")) {
            return Optional.of(KsqlFunctions.fill("sort_array(_0)", List.of(call)));
        }
        // Spark's own leaves out nulls, and no struct is one.
        if (name.equals("collect_list") && arguments.size() == 1) {
            return Optional.of(KsqlFunctions.fill(
                    call.isDistinct() ? "sort_array(_0)" : "_0['v']",
                    List.of(
                            call.isDistinct()
                                    ? like(call, "collect_set", arguments, false)
                                    : like(
                                            call,
                                            name,
                                            List.of(KsqlFunctions.fill("named_struct('v', _0)", arguments)),
                                            false))));
        }
        if (name.equals("topk") && arguments.size() > 2) {
            String others = IntStream.range(1, arguments.size() - 1)
                    .mapToObj(i -> ", 'col" + (i - 1) + "', _" + i)
                    .collect(joining());
            return translate(name, (UnresolvedFunction) like(
                    call,
                    name,
                    List.of(
                            KsqlFunctions.fill(
                                    "if(_0 IS NULL, NULL, named_struct('sort_col', _0" + others + "))", arguments),
                            arguments.get(arguments.size() - 1)),
                    false));
        }
        if (!NAMES.contains(name) || arguments.isEmpty()) {
            return Optional.empty();
        }
        List<Expression> outer = new ArrayList<>(arguments);
        outer.set(0, like(call, "first", arguments.subList(0, 1), false));
        return Optional.of(
                new UnresolvedFunction(call.nameParts(), Trees.seq(outer), call.isDistinct(), Option.empty(), false));
    }

    /** {@code OVER} belongs to the aggregate itself, and not to what {@link #translate} has put around it. */
    static Expression overWindow(Expression window) {
        Expression function = window.children().head();
        Expression inner =
                function.children().isEmpty() ? function : function.children().head();
        if (!(inner instanceof UnresolvedFunction call
                && KsqlFunctions.nameOf(call).matches("collect_(list|set)"))) {
            return window;
        }
        return Trees.withFirst(function, Trees.withFirst(window, inner));
    }

    private static Expression like(UnresolvedFunction call, String name, List<Expression> arguments, boolean distinct) {
        return new UnresolvedFunction(Trees.seq(List.of(name)), Trees.seq(arguments), distinct, call.filter(), false);
    }

    static void addTo(FunctionRegistry functions) {
        NAMES.forEach(name ->
                functions.createOrReplaceTempFunction(name, given -> marker(name, Trees.list(given)), "built-in"));
    }

    private static Expression marker(String name, List<Expression> arguments) {
        String spelled = name.toUpperCase(Locale.ROOT);
        List<Object> options = arguments.stream()
                .skip(1)
                .map(argument -> argument instanceof Literal literal && literal.value() != null ? literal.value() : "")
                .toList();
        boolean lists = !options.isEmpty() && options.get(0) instanceof Integer k && k >= 1 && k <= LARGEST_K;
        boolean top = name.startsWith("topk");
        boolean histogram = name.equals("histogram");
        if (histogram && (arguments.size() != 1 || !(arguments.get(0).dataType() instanceof StringType))) {
            throw new IllegalArgumentException("HISTOGRAM takes one text");
        }
        if (top
                && !(lists
                        && options.size() == 1
                        && RowOrdering.isOrderable(arguments.get(0).dataType()))) {
            throw new IllegalArgumentException(
                    spelled + " takes a value that has an order, and a number from 1 to " + LARGEST_K);
        }
        if (!top
                && (options.size() > (lists ? 2 : 1)
                        || !options.stream().skip(lists ? 1 : 0).allMatch(Boolean.class::isInstance))) {
            throw new IllegalArgumentException(spelled + " takes a value; then perhaps how many, from 1 to " + LARGEST_K
                    + "; and perhaps whether to ignore nulls");
        }
        DataType type = arguments.get(0).dataType();
        DataType result = histogram
                ? DataTypes.createMapType(type, DataTypes.LongType)
                : lists ? DataTypes.createArrayType(type) : type;
        return new Computed(name, result, arguments, values -> {
            throw new IllegalStateException(spelled + " cannot be computed here");
        });
    }
}
