package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.storage.control.Findings;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** A JSON Schema, for {@code JSON_SR}. A message is plain JSON. The schema says only which of its numbers are times. */
final class JsonSchema implements Schematic {
    private static final int DEEPEST = 10;

    private final JsonNode root;
    private final Map<String, JsonNode> references = new HashMap<>();

    /** A part of a schema, and the document that its references are within. */
    private record Part(JsonNode node, JsonNode document) {
        Part at(String... path) {
            JsonNode inner = node;
            for (String name : path) {
                inner = inner.path(name);
            }
            return new Part(inner, document);
        }
    }

    JsonSchema(Findings.Schema written) {
        root = Json.exact(written.text());
        written.references().forEach((name, text) -> references.put(name, Json.exact(text)));
    }

    /** As Confluent's converter would write it. */
    static Findings.Schema of(DataType type) {
        return new Findings.Schema("JSON", schemaOf(type).toString(), Map.of());
    }

    private static JsonNode schemaOf(DataType type) {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        String kind = Typed.kind(type);
        switch (kind) {
            case "struct" ->
                Stream.of(((StructType) type).fields()).forEach(field -> schema.put("type", "object")
                        .withObject("/properties")
                        .set(field.name(), orNull(field.dataType())));
            case "map" ->
                schema.put("type", "object")
                        .put("connect.type", "map")
                        .set("additionalProperties", orNull(((MapType) type).valueType()));
            case "array" -> schema.put("type", "array").set("items", orNull(((ArrayType) type).elementType()));
            case "byte", "short", "integer", "long" ->
                schema.put("type", "integer").put("connect.type", kind.equals("long") ? "int64" : "int32");
            case "float", "double" -> schema.put("type", "number").put("connect.type", "float64");
            case "decimal" ->
                schema.put("type", "number")
                        .put("title", "org.apache.kafka.connect.data.Decimal")
                        .put("connect.type", "bytes")
                        .putObject("connect.parameters")
                        .put("scale", Integer.toString(((DecimalType) type).scale()))
                        .put("connect.decimal.precision", Integer.toString(((DecimalType) type).precision()));
            case "date", "time", "timestamp" ->
                schema.put("type", "integer")
                        .put("title", "org.apache.kafka.connect.data." + StringUtils.capitalize(kind))
                        .put("connect.type", kind.equals("timestamp") ? "int64" : "int32");
            case "binary" -> schema.put("type", "string").put("connect.type", "bytes");
            default -> schema.put("type", kind.equals("boolean") ? kind : "string");
        }
        return schema;
    }

    private static JsonNode orNull(DataType type) {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        schema.putArray("oneOf").add(schema.objectNode().put("type", "null")).add(schemaOf(type));
        return schema;
    }

    /** Looks through references, and through a choice between one thing and null. */
    private Part plain(Part given) {
        Part part = given;
        for (int hops = 0; hops < DEEPEST; hops++) {
            List<JsonNode> choices = StreamSupport.stream(
                            part.node
                                    .path(part.node.has("oneOf") ? "oneOf" : "anyOf")
                                    .spliterator(),
                            false)
                    .filter(choice -> !choice.path("type").asText().equals("null"))
                    .toList();
            if (part.node.has("$ref")) {
                String[] place = part.node.path("$ref").asText().split("#", 2);
                JsonNode document = place[0].isEmpty()
                        ? part.document
                        : references.getOrDefault(place[0], MissingNode.getInstance());
                part = new Part(
                        place.length > 1 && place[1].startsWith("/") ? document.at(place[1]) : document, document);
            } else if (choices.size() == 1) {
                part = new Part(choices.get(0), part.document);
            } else {
                break;
            }
        }
        return part;
    }

    @Override
    public JsonNode read(ByteBuffer payload) {
        return typed(
                JsonTree.parse(Arrays.copyOfRange(
                        payload.array(),
                        payload.arrayOffset() + payload.position(),
                        payload.arrayOffset() + payload.limit())),
                new Part(root, root));
    }

    private JsonNode typed(JsonNode value, Part given) {
        Part schema = plain(given);
        if (value instanceof ObjectNode object) {
            object.properties()
                    .forEach(field -> field.setValue(typed(field.getValue(), member(schema, field.getKey()))));
        } else if (value instanceof ArrayNode list) {
            IntStream.range(0, list.size()).forEach(i -> list.set(i, typed(list.get(i), schema.at("items"))));
        }
        return Connect.logical(value, schema.node.path("title").asText());
    }

    private static Part member(Part object, String name) {
        return object.node.path("properties").has(name)
                ? object.at("properties", name)
                : object.at("additionalProperties");
    }

    @Override
    public byte[] write(JsonNode value) {
        return Json.plainly(fitted(new JsonTree(value, ""), new Part(root, root)))
                .getBytes(UTF_8);
    }

    /** With its fields spelt as the schema has them. A null is left out, which any schema that does not require the field takes. */
    private JsonNode fitted(JsonTree value, Part given) {
        Part schema = plain(given);
        JsonNode node = value.node();
        String kind = kindOf(schema.node);
        String its = node.isIntegralNumber()
                ? "integer|number"
                : node.getNodeType().name().toLowerCase(Locale.ROOT);
        if (!kind.isEmpty()
                && !node.isNull()
                && (!kind.matches(its) || schema.node.path("title").asText().startsWith("io.debezium.time."))) {
            throw value.mismatch(kind);
        }
        if (node.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(value.items().stream()
                            .map(item -> fitted((JsonTree) item, schema.at("items")))
                            .toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        List<String> names = schema.node.path("properties").properties().stream()
                .map(Map.Entry::getKey)
                .toList();
        node.properties().stream()
                .filter(field -> names.isEmpty() || !field.getValue().isNull())
                .forEach(field -> {
                    String name = names.isEmpty()
                            ? field.getKey()
                            : names.stream()
                                    .filter(field.getKey()::equalsIgnoreCase)
                                    .findFirst()
                                    .orElseThrow(() -> new UnreadableException("it has no field " + field.getKey()));
                    object.set(name, fitted(value.get(field.getKey()), member(schema, name)));
                });
        for (JsonNode required : schema.node.path("required")) {
            if (!object.has(required.asText())) {
                throw value.get(required.asText()).mismatch("there");
            }
        }
        return object;
    }

    /** Empty if it allows several. */
    private static String kindOf(JsonNode schema) {
        List<String> kinds = StreamSupport.stream(schema.path("type").spliterator(), false)
                .map(JsonNode::asText)
                .filter(kind -> !kind.equals("null"))
                .toList();
        return kinds.size() == 1 ? kinds.get(0) : schema.path("type").asText();
    }

    @Override
    public DataType type() {
        return typeOf(new Part(root, root), List.of());
    }

    /** @param within the objects around it, one of which it may be again */
    private DataType typeOf(Part given, List<JsonNode> within) {
        Part schema = plain(given);
        JsonNode node = schema.node;
        if (node.path("title").asText().endsWith("connect.data.Decimal")) {
            return Connect.decimalType(node.path("connect.parameters"));
        }
        List<JsonNode> around = Stream.concat(within.stream(), Stream.of(node)).toList();
        return Connect.logicalType(node.path("title").asText()).orElseGet(() -> switch (within.contains(node)
                ? ""
                : kindOf(node)) {
            case "object" ->
                node.path("properties").isEmpty()
                        ? DataTypes.createMapType(
                                DataTypes.StringType, typeOf(schema.at("additionalProperties"), around))
                        : Connect.struct(node.path("properties").properties().stream()
                                .map(field -> Map.entry(
                                        field.getKey(), typeOf(schema.at("properties", field.getKey()), around))));
            case "array" -> DataTypes.createArrayType(typeOf(schema.at("items"), around));
            case "integer" ->
                node.path("connect.type").asText().matches("int(8|16|32)") ? DataTypes.IntegerType : DataTypes.LongType;
            case "number" -> DataTypes.DoubleType;
            case "boolean" -> DataTypes.BooleanType;
            default ->
                node.path("connect.type").asText().equals("bytes")
                        ? DataTypes.BinaryType
                        : node.path("format").asText().equals("date-time")
                                ? DataTypes.TimestampType
                                : DataTypes.StringType;
        });
    }
}
