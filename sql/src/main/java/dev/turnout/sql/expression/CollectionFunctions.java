package dev.turnout.sql.expression;

import dev.turnout.core.isolation.Budget;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.MapFilter;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnresolvedNamedLambdaVariable;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** ksqlDB's functions of arrays and maps that Spark's cannot spell. */
final class CollectionFunctions {
    private static final int MOST_ITEMS = 1_000_000;

    private CollectionFunctions() {}

    static void addTo(BiConsumer<String, Function<List<Expression>, Expression>> add) {
        add.accept(
                "ksql_filter",
                both -> both.get(0).dataType() instanceof MapType
                        ? new MapFilter(both.get(0), both.get(1))
                        : new ArrayFilter(both.get(0), both.get(1)));
        add.accept("ksql_map_union", CollectionFunctions::union);
        add.accept("ksql_entries", CollectionFunctions::entries);
        add.accept("ksql_series", CollectionFunctions::series);
        add.accept("ksql_cube", one -> cube(one.get(0)));
        add.accept(
                "ksql_split_to_map",
                three -> new Computed(
                        "split_to_map",
                        DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType),
                        KsqlFunctions.texts(three),
                        values -> split(values[0].toString(), values[1].toString(), values[2].toString())));
    }

    private static MapType typeOf(Expression map, String function) {
        if (!(map.dataType() instanceof MapType type)) {
            throw new IllegalArgumentException(function + " takes a map");
        }
        return DataTypes.createMapType(type.keyType(), type.valueType());
    }

    private static Map<Object, @Nullable Object> read(Object value, MapType type) {
        Object[] keys = ((MapData) value).keyArray().toObjectArray(type.keyType());
        Object[] values = ((MapData) value).valueArray().toObjectArray(type.valueType());
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keys.length; i++) {
            map.put(keys[i], values[i]);
        }
        return map;
    }

    private static MapData write(Map<?, ? extends @Nullable Object> map) {
        return new ArrayBasedMapData(
                new GenericArrayData(map.keySet().toArray()),
                new GenericArrayData(map.values().toArray()));
    }

    /** The second map's value wins, and a NULL map counts as an empty one. */
    private static Expression union(List<Expression> both) {
        MapType type = typeOf(both.get(0), "MAP_UNION");
        if (!type.equals(typeOf(both.get(1), "MAP_UNION"))) {
            throw new IllegalArgumentException("MAP_UNION takes two maps of one type");
        }
        Expression merged = new Computed("map_union", type, both, values -> {
            Map<Object, @Nullable Object> map = read(values[0], type);
            map.putAll(read(values[1], type));
            return write(map);
        });
        return KsqlFunctions.fill(
                "if(_0 IS NULL, _1, if(_1 IS NULL, _0, _2))", List.of(both.get(0), both.get(1), merged));
    }

    private static Expression entries(List<Expression> both) {
        MapType type = typeOf(both.get(0), "ENTRIES");
        return new Computed(
                "entries",
                DataTypes.createArrayType(
                        new StructType().add("K", type.keyType()).add("V", type.valueType())),
                List.of(both.get(0), Trees.cast(both.get(1), DataTypes.BooleanType)),
                values -> {
                    Comparator<Object> order = TypeUtils.getInterpretedOrdering(type.keyType());
                    Stream<Map.Entry<Object, @Nullable Object>> entries = read(values[0], type).entrySet().stream();
                    return new GenericArrayData(
                            ((Boolean) values[1] ? entries.sorted(Map.Entry.comparingByKey(order)) : entries)
                                    .map(entry ->
                                            new GenericInternalRow(new Object[] {entry.getKey(), entry.getValue()}))
                                    .toArray());
                });
    }

    /** From the first number to the second, both included. */
    private static Expression series(List<Expression> three) {
        boolean large = three.stream().limit(2).anyMatch(end -> end.dataType() instanceof LongType);
        DataType type = large ? DataTypes.LongType : DataTypes.IntegerType;
        return new Computed(
                "generate_series",
                DataTypes.createArrayType(type),
                three.stream().map(number -> Trees.cast(number, type)).toList(),
                values -> {
                    long from = ((Number) values[0]).longValue();
                    long step = ((Number) values[2]).longValue();
                    BigInteger span =
                            BigInteger.valueOf(((Number) values[1]).longValue()).subtract(BigInteger.valueOf(from));
                    if (step == 0 || span.signum() * Long.signum(step) < 0) {
                        throw new IllegalArgumentException("a step of " + step + " never reaches the end");
                    }
                    int steps = span.divide(BigInteger.valueOf(step)).intValueExact();
                    if (steps >= MOST_ITEMS) {
                        throw new IllegalArgumentException("a series is limited to a million numbers");
                    }
                    Budget.current().spend(steps * 10L, "GENERATE_SERIES");
                    return new GenericArrayData(LongStream.rangeClosed(0, steps)
                            .map(i -> from + i * step)
                            .mapToObj(number -> large ? (Object) number : (Object) (int) number)
                            .toArray());
                });
    }

    /** An entry that has no separator is left out, and of two with one key the later wins. */
    private static @Nullable MapData split(String text, String between, String within) {
        if (between.isEmpty() || within.isEmpty()) {
            return null;
        }
        Map<UTF8String, UTF8String> map = new LinkedHashMap<>();
        Stream.of(StringUtils.splitByWholeSeparator(text, between))
                .filter(entry -> entry.contains(within))
                .forEach(entry -> map.put(
                        UTF8String.fromString(StringUtils.substringBefore(entry, within)),
                        UTF8String.fromString(StringUtils.substringAfter(entry, within))));
        return write(map);
    }

    /** {@code REDUCE} of a map, whose lambda takes the state, a key and its value. All three are as they were parsed. */
    static Expression reduceMap(Expression map, Expression start, LambdaFunction lambda) {
        List<Expression> names = Trees.plain(lambda.arguments());
        Expression entry = new UnresolvedNamedLambdaVariable(Trees.seq(List.of(" entry")));
        Expression body = Trees.rewrite(
                lambda.function(),
                node -> node instanceof UnresolvedNamedLambdaVariable used
                        ? IntStream.of(1, 2)
                                .filter(i -> ((NamedExpression) names.get(i))
                                        .name()
                                        .equalsIgnoreCase(used.nameParts().head()))
                                .<Expression>mapToObj(i -> new UnresolvedNamedLambdaVariable(Trees.seq(Stream.concat(
                                                Stream.of(" entry", i == 1 ? "key" : "value"),
                                                Trees.list(used.nameParts()).stream()
                                                        .skip(1))
                                        .toList())))
                                .findFirst()
                        : Optional.empty());
        return KsqlFunctions.fill(
                "reduce(map_entries(_0), _1, _2)",
                List.of(map, start, new LambdaFunction(body, Trees.named(List.of(names.get(0), entry)), false)));
    }

    /** Each way to put NULL for some of an array's items, all of them first. */
    private static Expression cube(Expression list) {
        if (!(list.dataType() instanceof ArrayType type)) {
            throw new IllegalArgumentException("CUBE_EXPLODE takes an array");
        }
        return new Computed(
                "cube",
                DataTypes.createArrayType(DataTypes.createArrayType(type.elementType())),
                List.of(list),
                values -> {
                    Object[] items = ((ArrayData) values[0]).toObjectArray(type.elementType());
                    List<Object[]> ways = Collections.singletonList(new Object[items.length]);
                    for (int i = 0; i < items.length; i++) {
                        int at = i;
                        Budget.current().spend(10L * ways.size() * items.length, "CUBE_EXPLODE");
                        ways = items[at] == null
                                ? ways
                                : ways.stream()
                                        .flatMap(without -> {
                                            Object[] with = without.clone();
                                            with[at] = items[at];
                                            return Stream.of(without, with);
                                        })
                                        .toList();
                    }
                    return new GenericArrayData(
                            ways.stream().map(way -> new GenericArrayData(way)).toArray());
                });
    }
}
