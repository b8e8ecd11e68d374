package dev.turnout.core;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON that Turnout itself writes and reads back. Users' records go through the record parser instead. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Json() {}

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
        if (value instanceof List<?> items) {
            out.append('[');
            for (int i = 0; i < items.size(); i++) {
                append(i > 0 ? out.append(',') : out, items.get(i));
            }
            return out.append(']');
        }
        return out.append(
                value == null || (value instanceof Double number && Double.isFinite(number))
                        ? String.valueOf(value)
                        : write(value));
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
