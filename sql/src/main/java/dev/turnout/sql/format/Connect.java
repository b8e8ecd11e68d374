package dev.turnout.sql.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The logical types of Kafka Connect and Debezium, which a schema names. */
public final class Connect {
    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final String DEBEZIUM = "io.debezium.time.";
    private static final int LARGEST_SCALE = 20_000;

    private static final Map<String, TimeUnit> UNITS = Map.of(
            CONNECT + "Date", TimeUnit.DAYS,
            CONNECT + "Time", TimeUnit.MILLISECONDS,
            CONNECT + "Timestamp", TimeUnit.MILLISECONDS,
            DEBEZIUM + "Date", TimeUnit.DAYS,
            DEBEZIUM + "Time", TimeUnit.MILLISECONDS,
            DEBEZIUM + "Timestamp", TimeUnit.MILLISECONDS,
            DEBEZIUM + "MicroTime", TimeUnit.MICROSECONDS,
            DEBEZIUM + "MicroTimestamp", TimeUnit.MICROSECONDS,
            DEBEZIUM + "NanoTime", TimeUnit.NANOSECONDS,
            DEBEZIUM + "NanoTimestamp", TimeUnit.NANOSECONDS);

    private Connect() {}

    /** The payload of JSON that comes with its schema, with its logical types read in place. Other JSON is left as it is. */
    public static JsonNode payload(JsonNode json) {
        return json.size() == 2 && json.has("schema") && json.has("payload")
                ? typed(json.path("payload"), json.path("schema"))
                : json;
    }

    private static JsonNode typed(JsonNode value, JsonNode schema) {
        if (value instanceof ObjectNode object) {
            for (JsonNode field : schema.path("fields")) {
                String name = field.path("field").asText();
                if (object.has(name)) {
                    object.set(name, typed(object.get(name), field));
                }
            }
            if (schema.has("values")) {
                object.properties().forEach(entry -> entry.setValue(typed(entry.getValue(), schema.path("values"))));
            }
        } else if (value instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                if (schema.has("keys") && list.get(i) instanceof ArrayNode entry && entry.size() == 2) {
                    entry.set(0, typed(entry.get(0), schema.path("keys")));
                    entry.set(1, typed(entry.get(1), schema.path("values")));
                } else {
                    list.set(i, typed(list.get(i), schema.path("items")));
                }
            }
        }
        String name = schema.path("name").asText();
        return name.equals(CONNECT + "Decimal") && value.isTextual()
                ? decimal(value, schema.path("parameters").path("scale"))
                : logical(value, name);
    }

    /** A value whose type needs no parameter. Avro names it in the property {@code connect.name}. */
    static JsonNode logical(JsonNode value, String name) {
        TimeUnit unit = UNITS.get(name);
        if (unit != null && value.isIntegralNumber() && value.canConvertToLong()) {
            return new Typed.Moment(value.longValue(), unit);
        }
        return name.equals("io.debezium.data.VariableScaleDecimal") && value.isObject()
                ? decimal(value.path("value"), value.path("scale"))
                : value;
    }

    private static JsonNode decimal(JsonNode unscaled, JsonNode scale) {
        try {
            int places = Integer.parseInt(scale.asText());
            if (places < -LARGEST_SCALE || places > LARGEST_SCALE) {
                throw new UnreadableException("a decimal's scale is past the limit of " + LARGEST_SCALE);
            }
            return DecimalNode.valueOf(
                    new BigDecimal(new BigInteger(Base64.getDecoder().decode(unscaled.asText())), places));
        } catch (IllegalArgumentException e) {
            throw new UnreadableException("a decimal must be base64 with a scale, as its schema says");
        }
    }
}
