package dev.turnout.sql.expression;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.record.JsonTree;
import dev.turnout.sql.format.Typed;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The functions and operators that Spark names or defines otherwise than ksqlDB. Most are Spark SQL over {@code _0},
 * {@code _1}, …; those whose names start with {@code ksql_} depend on their arguments' types, or have a body in Java.
 */
public final class KsqlFunctions {
    public static final String AS_VALUE = "as_value";

    /** Gives the start and the end of each window that holds a time. */
    public static final String WINDOWS = "ksql_windows";

    private static final String SPLIT =
            "if(_1 = '', split(_0, ''), split(_0, concat('\\\\Q', replace(_1, '\\\\E', '\\\\E\\\\\\\\E\\\\Q'), '\\\\E')))";
    private static final String ARC =
            "2 * asin(least(1, sqrt(pow(sin(radians(_2 - _0) / 2), 2) + cos(radians(_0)) * cos(radians(_2)) * pow(sin(radians(_3 - _1) / 2), 2))))";
    private static final Pattern JSON_STEP = Pattern.compile("\\.([^.\\[*]+)|\\[(\\d{1,9})]|\\[['\"]([^'\"]+)['\"]]");

    /** What each of ksqlDB's functions means in Spark SQL, by its name and its number of arguments. */
    private static final Map<String, String> MEANINGS = Stream.of(
                    "len/1 length(_0)",
                    "trim/1 ksql_trim(_0)",
                    "extractjsonfield/2 ksql_json_field(_0, _1)",
                    "json_keys/1 json_object_keys(_0)",
                    "split/2 " + SPLIT,
                    "split_part/3 try_element_at(" + SPLIT + ", nullif(_2, 0))",
                    "regexp_split_to_array/2 split(_0, _1)",
                    "regexp_extract/2 get(regexp_extract_all(_1, _0, 0), 0)",
                    "regexp_extract/3 get(regexp_extract_all(_1, _0, _2), 0)",
                    "regexp_extract_all/2 regexp_extract_all(_1, _0, 0)",
                    "regexp_extract_all/3 regexp_extract_all(_1, _0, _2)",
                    "mask/1 mask(_0, 'X', 'x', 'n', '-')",
                    "chr/1 ksql_chr(_0)",
                    "floor/1 ksql_floor(_0)",
                    "ceil/1 ksql_ceil(_0)",
                    "ceiling/1 ksql_ceil(_0)",
                    "round/1 ksql_round(_0)",
                    "round/2 ksql_round(_0, _1)",
                    "array_length/1 array_size(_0)",
                    "size/1 if(_0 IS NULL, NULL, size(_0))",
                    "cardinality/1 if(_0 IS NULL, NULL, size(_0))",
                    "array_join/1 array_join(_0, ',')",
                    "array_concat/2 coalesce(concat(_0, _1), _0, _1)",
                    "array_sort/2 if(upper(_1) LIKE 'DESC%', sort_array(_0, false), array_sort(_0))",
                    "slice/3 slice(_0, _1, _2 - _1 + 1)",
                    "as_map/2 map_from_arrays(_0, _1)",
                    "from_unixtime/1 timestamp_millis(_0)",
                    "unix_timestamp/1 unix_millis(_0)",
                    "from_days/1 date_from_unix_date(_0)",
                    "format_date/2 ksql_format(_0, _1)",
                    "datetostring/2 ksql_format(date_from_unix_date(_0), _1)",
                    "format_timestamp/2 ksql_format(_0, _1)",
                    "format_timestamp/3 ksql_format(_0, _1, _2)",
                    "timestamptostring/2 ksql_format(timestamp_millis(_0), _1)",
                    "timestamptostring/3 ksql_format(timestamp_millis(_0), _1, _2)",
                    "parse_date/2 cast(ksql_parse(_0, _1) AS DATE)",
                    "stringtodate/2 unix_date(cast(ksql_parse(_0, _1) AS DATE))",
                    "parse_timestamp/2 ksql_parse(_0, _1)",
                    "parse_timestamp/3 ksql_parse(_0, _1, _2)",
                    "stringtotimestamp/2 unix_millis(ksql_parse(_0, _1))",
                    "stringtotimestamp/3 unix_millis(ksql_parse(_0, _1, _2))",
                    "convert_tz/3 from_utc_timestamp(to_utc_timestamp(_0, _1), _2)",
                    "url_extract_host/1 parse_url(_0, 'HOST')",
                    "url_extract_path/1 parse_url(_0, 'PATH')",
                    "url_extract_protocol/1 parse_url(_0, 'PROTOCOL')",
                    "url_extract_query/1 parse_url(_0, 'QUERY')",
                    "url_extract_fragment/1 parse_url(_0, 'REF')",
                    "url_extract_parameter/2 url_decode(parse_url(_0, 'QUERY', _1))",
                    "url_encode_param/1 url_encode(_0)",
                    "url_decode_param/1 url_decode(_0)",
                    "geo_distance/4 if(_0 + _1 + _2 + _3 IS NULL, NULL, 6371 * " + ARC + ")",
                    "geo_distance/5 if(_0 + _1 + _2 + _3 IS NULL, NULL, if(upper(_4) LIKE 'M%', 3959, 6371) * " + ARC
                            + ")")
            .map(line -> line.split(" ", 2))
            .collect(Collectors.toMap(line -> line[0], line -> line[1]));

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
        add.accept("ksql_format", TimePatterns::format);
        add.accept("ksql_parse", TimePatterns::parse);
        add.accept(
                "ksql_trim",
                one -> new Computed(
                        "trim",
                        DataTypes.StringType,
                        texts(one),
                        values -> UTF8String.fromString(values[0].toString().trim())));
        add.accept(
                "ksql_chr",
                one -> new Computed(
                        "chr",
                        DataTypes.StringType,
                        List.of(Trees.cast(one.get(0), DataTypes.IntegerType)),
                        values -> character((Integer) values[0])));
        add.accept(
                "ksql_json_field",
                both -> both.get(1) instanceof Literal path
                                && String.valueOf(path.value()).contains("*")
                        ? new GetJsonObject(both.get(0), path)
                        : new Computed(
                                "extractjsonfield",
                                DataTypes.StringType,
                                texts(both),
                                values -> jsonField((UTF8String) values[0], values[1].toString())));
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
        KsqlAggregates.addTo(functions);
    }

    private static GenericArrayData windowsAround(long time, Windows windows) {
        List<InternalRow> bounds = new ArrayList<>();
        windows.startsAround(
                time, start -> bounds.add(new GenericInternalRow(new Object[] {start, start + windows.size()})));
        return new GenericArrayData(bounds.toArray());
    }

    private static List<Expression> texts(List<Expression> arguments) {
        return arguments.stream()
                .map(argument -> Trees.cast(argument, DataTypes.StringType))
                .toList();
    }

    private static UTF8String character(int point) {
        if (Character.getType(point) == Character.SURROGATE) {
            throw new IllegalArgumentException(point + " is half of a character");
        }
        return UTF8String.fromString(Character.toString(point));
    }

    /** A number keeps its digits, which Spark's own function would pass through a double. */
    private static @Nullable UTF8String jsonField(UTF8String json, String path) {
        JsonNode node = JsonTree.parse(json.getBytes());
        Matcher step = JSON_STEP.matcher(path);
        for (int at = 1; at < path.length() || !path.startsWith("$"); at = step.end()) {
            if (!path.startsWith("$") || !step.region(at, path.length()).lookingAt()) {
                throw new IllegalArgumentException(path + " is no path such as $.a.b[0]");
            }
            node = step.group(2) != null
                    ? node.path(Integer.parseInt(step.group(2)))
                    : node.path(requireNonNullElse(step.group(1), step.group(3)));
        }
        return (UTF8String) Typed.fromJson(new JsonTree(node, path), DataTypes.StringType);
    }

    public static String nameOf(UnresolvedFunction function) {
        return function.nameParts().mkString(".").toLowerCase(Locale.ROOT);
    }

    /** One node of a parsed expression, with ksqlDB's aggregates. Lenses' dialect has those too. */
    public static Expression withAggregates(Expression node) {
        return node instanceof UnresolvedFunction call
                ? KsqlAggregates.translate(nameOf(call), call).orElse(node)
                : node;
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
        if (!(node instanceof UnresolvedFunction function)) {
            return node;
        }
        String name = nameOf(function);
        String meaning = name.equals("concat")
                ? IntStream.range(0, arguments.size())
                        .mapToObj(i -> ", _" + i)
                        .collect(joining("", "concat_ws(''", ")"))
                : MEANINGS.get(name + "/" + arguments.size());
        boolean sparks = name.equals("array_sort")
                && arguments.stream()
                        .anyMatch(org.apache.spark.sql.catalyst.expressions.LambdaFunction.class::isInstance);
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
