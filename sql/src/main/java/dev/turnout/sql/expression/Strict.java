package dev.turnout.sql.expression;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.record.JsonTree;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BitwiseCount;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Conv;
import org.apache.spark.sql.catalyst.expressions.CsvToStructs;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.JsonObjectKeys;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.LengthOfJsonArray;
import org.apache.spark.sql.catalyst.expressions.Overlay;
import org.apache.spark.sql.catalyst.expressions.ParseUrl;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Spark's functions that would wrap a number, or take a malformed text for NULL, in forms that fail instead. */
final class Strict {
    /** A timestamp holds some 290,000 years either way. A date beyond that has wrapped. */
    private static final int FURTHEST_DAY = 106_751_991;

    private Strict() {}

    /** Any other function is returned as it is. */
    static Expression of(Expression node) {
        if (node instanceof GetJsonObject || node instanceof LengthOfJsonArray || node instanceof JsonObjectKeys) {
            return Trees.withArgument(node, 0, Strict::validJson);
        }
        if (node instanceof JsonToStructs json) {
            return json.copy(json.schema(), failingFast(json.options()), json.child(), json.timeZoneId());
        }
        if (node instanceof CsvToStructs csv) {
            return csv.copy(
                    csv.schema(), failingFast(csv.options()), csv.child(), csv.timeZoneId(), csv.requiredSchema());
        }
        if (node instanceof ParseUrl url) {
            return new ParseUrl(url.children(), true);
        }
        if (node instanceof Conv conv) {
            return new Conv(conv.numExpr(), conv.fromBaseExpr(), conv.toBaseExpr(), true);
        }
        if (node instanceof GetArrayItem item && item.ordinal().dataType() instanceof LongType) {
            return Trees.withArgument(
                    node, 1, place -> new Cast(place, DataTypes.IntegerType, Option.empty(), EvalMode.ANSI()));
        }
        if (node instanceof Overlay) {
            return Trees.withArgument(Trees.withArgument(node, 2, Strict::halfRange), 3, Strict::halfRange);
        }
        if (node instanceof BitwiseCount count && count.child().dataType() instanceof IntegerType) {
            return new Computed(
                    "bit_count",
                    DataTypes.IntegerType,
                    List.of(count.child()),
                    values -> Integer.bitCount((Integer) values[0]));
        }
        return node;
    }

    private static Expression validJson(Expression text) {
        return new Computed("json", DataTypes.StringType, List.of(text), values -> {
            requireNonNull(JsonTree.parse(((UTF8String) values[0]).getBytes()));
            return values[0];
        });
    }

    /** No text is that long, and two such numbers can be added. */
    private static Expression halfRange(Expression number) {
        return new Computed(
                "place",
                DataTypes.IntegerType,
                List.of(number),
                values -> Math.min(Integer.MAX_VALUE / 2, (Integer) values[0]));
    }

    /** Unless the query names a mode itself. */
    private static scala.collection.immutable.Map<String, String> failingFast(
            scala.collection.immutable.Map<String, String> options) {
        return options.keys().exists("mode"::equalsIgnoreCase) ? options : options.updated("mode", "FAILFAST");
    }

    /** Spark lets a sum of days wrap, and stops a time at the ends of a long. */
    static void requireInRange(@Nullable Object value, DataType type) {
        if ((value instanceof Integer day && type instanceof DateType && Math.abs((long) day) > FURTHEST_DAY)
                || (value instanceof Long micros
                        && type instanceof TimestampType
                        && (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE))) {
            throw new ArithmeticException("overflow of a " + type.sql());
        }
    }
}
