package dev.turnout.core;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON that Turnout itself writes and reads back. Users' records go through the record parser instead. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** Reads a number with all its digits. */
    public static final ObjectMapper EXACT = MAPPER.copy()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private static final int MOST_PLAIN_ZEROS = 40;

    private Json() {}

    /** As a tree whose numbers keep their digits. */
    public static JsonNode exact(String json) {
        try {
            return EXACT.readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A plain value's text. A decimal has no exponent, unless that saves dozens of zeros. */
    public static String text(JsonNode value) {
        return value.isBigDecimal() ? plain(value.decimalValue()) : value.asText();
    }

    private static String plain(BigDecimal number) {
        return Math.abs(number.scale()) <= MOST_PLAIN_ZEROS ? number.toPlainString() : number.toString();
    }

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@link #write}, without setting up a generator for the plain values that most rows consist of. */
    public static StringBuilder append(StringBuilder out, @Nullable Object value) {
        if (value instanceof String text) {
            out.append('"');
            return (isPlain(text)
                            ? out.append(text)
                            : out.append(JsonStringEncoder.getInstance().quoteAsString(text)))
                    .append('"');
        }
        if (value instanceof Long number) {
            return out.append(number.longValue());
        }
        if (value instanceof BigDecimal number) {
            return out.append(plain(number));
        }
        if (value instanceof JsonNode node) {
            return appendTree(out, node);
        }
        if (value instanceof List<?> items) {
            out.append('[');
            for (int i = 0; i < items.size(); i++) {
                append(i > 0 ? out.append(',') : out, items.get(i));
            }
            return out.append(']');
        }
        return out.append(
                value == null
                                || value instanceof Integer
                                || value instanceof Boolean
                                || (value instanceof Double number && Double.isFinite(number))
                        ? String.valueOf(value)
                        : write(value));
    }

    private static StringBuilder appendTree(StringBuilder out, JsonNode node) {
        if (node.isValueNode() || node.isMissingNode()) {
            return append(
                    out,
                    node.isNumber()
                            ? node.numberValue()
                            : node.isBoolean() ? (Object) node.booleanValue() : node.textValue());
        }
        int start = out.append(node.isArray() ? '[' : '{').length();
        if (node.isArray()) {
            node.forEach(item -> appendTree(out.length() > start ? out.append(',') : out, item));
        }
        node.properties()
                .forEach(field -> appendTree(
                        append(out.length() > start ? out.append(',') : out, field.getKey())
                                .append(':'),
                        field.getValue()));
        return out.append(node.isArray() ? ']' : '}');
    }

    /** The JSON of a value, as {@link #append} writes it. */
    public static String plainly(@Nullable Object value) {
        return append(new StringBuilder(), value).toString();
    }

    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == '"' || next == '\\') {
                return false;
            }
        }
        return true;
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ObjectNode object(String json) {
        return read(json, ObjectNode.class);
    }
}
