package dev.turnout.core.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.api.JsonValue;
import dev.turnout.api.Labels;
import dev.turnout.api.Message;
import dev.turnout.api.Times;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A user's JSON, and the path by which errors name it. */
public record JsonTree(JsonNode node, String path) implements JsonValue {
    private static final int LONGEST_NUMBER = 100;
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Message.MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private static final ObjectReader PART = JSON.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** For reading a record token by token, within the same limit of depth. */
    public static JsonParser tokens(byte[] bytes) throws IOException {
        return JSON.getFactory().createParser(bytes);
    }

    /** The value that such a parser stands at. */
    public static JsonTree at(JsonParser parser) throws IOException {
        return new JsonTree(
                parser.hasToken(JsonToken.VALUE_STRING) ? TextNode.valueOf(parser.getText()) : PART.readTree(parser),
                "");
    }

    /** Numbers keep all their digits. */
    public static JsonNode parse(byte @Nullable [] bytes) {
        if (bytes == null) {
            throw new UnreadableException("the record is null");
        }
        if (bytes.length > Message.MAX_BYTES) {
            throw new UnreadableException("larger than the limit of 1 MiB");
        }
        try {
            return JSON.readTree(bytes);
        } catch (IOException | NumberFormatException e) {
            throw new UnreadableException(
                    String.valueOf(e.getMessage()).contains("nesting")
                            ? "nested deeper than the limit of " + Message.MAX_DEPTH + " levels"
                            : "not valid JSON");
        }
    }

    @Override
    public JsonTree get(String name) {
        JsonNode field = node.get(name);
        for (var others = node.fields(); field == null && others.hasNext(); ) {
            Map.Entry<String, JsonNode> other = others.next();
            field = other.getKey().equalsIgnoreCase(name) ? other.getValue() : null;
        }
        return new JsonTree(
                field == null ? MissingNode.getInstance() : field, path.isEmpty() ? name : path + "." + name);
    }

    @Override
    public boolean isPresent() {
        return !node.isNull() && !node.isMissingNode();
    }

    @Override
    public String text() {
        if (!isPresent() || node.isContainerNode()) {
            throw mismatch("text");
        }
        return Json.text(node);
    }

    @Override
    public long whole() {
        try {
            return number("a whole number").longValueExact();
        } catch (ArithmeticException e) {
            throw mismatch("a whole number");
        }
    }

    @Override
    public BigDecimal decimal() {
        return number("a number");
    }

    /** An exponent is bounded too, since rounding 1e999999999 would never end. */
    private BigDecimal number(String expected) {
        String text = node.asText().strip();
        BigDecimal number;
        try {
            number = text.length() > LONGEST_NUMBER ? null : new BigDecimal(text);
        } catch (NumberFormatException e) {
            number = null;
        }
        if (number == null || Math.abs(number.scale()) > 4 * LONGEST_NUMBER) {
            throw mismatch(expected);
        }
        return number;
    }

    @Override
    public boolean flag() {
        String text = node.asText().strip();
        if (!text.matches("(?i)true|false")) {
            throw mismatch("true or false");
        }
        return Boolean.parseBoolean(text);
    }

    @Override
    public long time() {
        String text = text().strip();
        return (node.isNumber() || text.matches("\\d+(\\.\\d+)?")
                        ? Times.ofEpoch(decimal())
                        : text.isEmpty() ? OptionalLong.empty() : Times.ofDate(text))
                .orElseThrow(() -> mismatch("an epoch number or an ISO 8601 date"));
    }

    @Override
    public List<JsonValue> items() {
        if (isPresent() && !node.isArray()) {
            throw mismatch("a list");
        }
        return IntStream.range(0, node.size())
                .<JsonValue>mapToObj(i -> new JsonTree(node.get(i), path + "[" + i + "]"))
                .toList();
    }

    public UnreadableException mismatch(String expected) {
        return new UnreadableException((path.isEmpty() ? "the value" : path)
                + (isPresent()
                        ? " must be " + expected + ", not " + Labels.shortened(node.toString(), 40)
                        : " is missing"));
    }
}
