package dev.turnout.sql.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's internal values as the text that keys and state hold. */
public final class Texts {
    /** The text of a null. */
    public static final String NULL = "\1";

    private Texts() {}

    /** Equal values give equal text, and none holds the separator of keys. */
    public static String toText(@Nullable Object value, DataType type) {
        if ((value instanceof Long && type instanceof LongType)
                || (value instanceof Integer && type instanceof IntegerType)) {
            return value.toString();
        }
        if (value instanceof UTF8String) {
            return escaped(value.toString());
        }
        if (value == null || value instanceof Double || value instanceof Float) {
            return value instanceof Double number
                    ? Double.toString(number + 0.0)
                    : value instanceof Float number ? Float.toString(number + 0.0f) : NULL;
        }
        JsonNode json = Typed.toJson(value, type);
        return escaped(json.isContainerNode() ? Json.plainly(json) : Json.text(json));
    }

    /** Appends what {@link #toText} gives. */
    public static StringBuilder appendText(StringBuilder out, @Nullable Object value, DataType type) {
        return value instanceof Long number && type instanceof LongType
                ? out.append(number.longValue())
                : out.append(toText(value, type));
    }

    /** Reads a value that {@link #toText} wrote, from a part of a longer text. */
    public static @Nullable Object fromText(String text, int from, int to, DataType type) {
        return type instanceof LongType && text.charAt(from) != NULL.charAt(0)
                ? (Object) whole(text, from, to)
                : fromText(text.substring(from, to), type);
    }

    /** Of a text that {@link #toText} wrote, so with none of the checks that make {@link Long#parseLong} slow. */
    private static long whole(String text, int from, int to) {
        boolean negative = text.charAt(from) == '-';
        long number = 0;
        for (int at = negative ? from + 1 : from; at < to; at++) {
            number = 10 * number + text.charAt(at) - '0';
        }
        return negative ? -number : number;
    }

    private static String escaped(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) <= 2) {
                return text.replace("\2", "\2c").replace("\1", "\2b").replace("\0", "\2a");
            }
        }
        return text;
    }

    public static @Nullable Object fromText(String text, DataType type) {
        if (text.equals(NULL)) {
            return null;
        }
        if (type instanceof LongType) {
            return whole(text, 0, text.length());
        }
        if (type instanceof IntegerType) {
            return Integer.valueOf(text);
        }
        String plain = text.indexOf(2) < 0
                ? text
                : text.replace("\2a", "\0").replace("\2b", "\1").replace("\2c", "\2");
        if (type instanceof StringType) {
            return UTF8String.fromString(plain);
        }
        return Typed.fromJson(
                new JsonTree(Typed.isNested(type) ? Json.exact(plain) : TextNode.valueOf(plain), ""), type);
    }
}
