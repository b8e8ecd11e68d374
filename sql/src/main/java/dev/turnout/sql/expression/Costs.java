package dev.turnout.sql.expression;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The steps that a function takes, for those whose time or result can outgrow their arguments. */
public final class Costs {
    /** So many bytes are copied or compared in about the time of one step. */
    private static final int BYTES_PER_STEP = 4;

    private static final Pattern WIDTH = Pattern.compile("%[^a-zA-Z%]*?([1-9]\\d{3,})");

    /** Each costly function's steps for some arguments, by the name of Spark's class. */
    private static final Map<String, ToLongFunction<@Nullable Object[]>> STEPS = steps();

    private Costs() {}

    private static Map<String, ToLongFunction<@Nullable Object[]>> steps() {
        Map<String, ToLongFunction<@Nullable Object[]>> steps = new HashMap<>();
        BiConsumer<String, ToLongFunction<@Nullable Object[]>> put =
                (names, cost) -> Stream.of(names.split(" ")).forEach(name -> steps.put(name, cost));
        put.accept(
                "StringLPad StringRPad FormatNumber ArrayInsert",
                values -> values[1] instanceof Integer count ? Math.abs((long) count) : 0);
        put.accept("Levenshtein", values -> length(values[0]) * length(values[1]));
        put.accept(
                "ArrayJoin",
                values -> length(values[0])
                        * (length(values[1]) + (values.length > 2 ? length(values[2]) : 0))
                        / BYTES_PER_STEP);
        put.accept("StringReplace", Costs::replacing);
        put.accept("FormatString", values -> WIDTH.matcher(String.valueOf(values[0]))
                .results()
                .mapToLong(width -> width.group(1).length() > 9 ? Integer.MAX_VALUE : Long.parseLong(width.group(1)))
                .sum());
        return steps;
    }

    static boolean isKnownFor(Expression function) {
        return STEPS.containsKey(function.getClass().getSimpleName());
    }

    static long of(Expression function, @Nullable Object[] values) {
        return requireNonNull(STEPS.get(function.getClass().getSimpleName())).applyAsLong(values);
    }

    private static long replacing(@Nullable Object[] values) {
        long growth = length(values[2]) - length(values[1]);
        return growth <= 0 || values[0] == null || values[1] == null
                ? 0
                : org.apache.commons.lang3.StringUtils.countMatches(values[0].toString(), values[1].toString())
                        * growth
                        / BYTES_PER_STEP;
    }

    /** The steps that it takes to make a value, not counting what is inside the items of a list. */
    public static long size(@Nullable Object value) {
        return value instanceof InternalRow struct ? struct.numFields() : length(value) / BYTES_PER_STEP;
    }

    private static long length(@Nullable Object value) {
        if (value instanceof UTF8String text) {
            return text.numBytes();
        }
        if (value instanceof byte[] bytes) {
            return bytes.length;
        }
        return value instanceof ArrayData list
                ? list.numElements()
                : value instanceof MapData map ? map.numElements() : 0;
    }
}
