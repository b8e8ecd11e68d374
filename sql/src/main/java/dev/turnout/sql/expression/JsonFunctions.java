package dev.turnout.sql.expression;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.sql.format.Typed;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetJsonObject;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** ksqlDB's functions of JSON text. A number keeps its digits, which Spark's own would pass through a double. */
final class JsonFunctions {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[*]+)|\\[(\\d{1,9})]|\\[['\"]([^'\"]+)['\"]]");
    private static final DataType ITEMS = DataTypes.createArrayType(DataTypes.StringType);
    private static final DataType RECORDS = DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType);

    private JsonFunctions() {}

    static void addTo(BiConsumer<String, Function<List<Expression>, Expression>> add) {
        add.accept(
                "ksql_json_field",
                both -> both.get(1) instanceof Literal path
                                && String.valueOf(path.value()).contains("*")
                        ? new GetJsonObject(both.get(0), path)
                        : ofTexts(
                                "extractjsonfield",
                                DataTypes.StringType,
                                both,
                                values -> field(parse(values[0]), values[1].toString())));
        add.accept("ksql_to_json", one -> {
            DataType type = one.get(0).dataType();
            return new Computed(
                    "to_json_string " + type.simpleString(),
                    DataTypes.StringType,
                    one,
                    values -> UTF8String.fromString(Json.plainly(Typed.toJson(values[0], type))));
        });
        add.accept(
                "ksql_is_json",
                one -> ofTexts("is_json_string", DataTypes.BooleanType, one, values -> isJson(values[0])));
        add.accept("ksql_json_items", one -> ofTexts("json_items", ITEMS, one, values -> items(parse(values[0]))));
        add.accept(
                "ksql_json_records", one -> ofTexts("json_records", RECORDS, one, values -> records(parse(values[0]))));
        add.accept("ksql_json_concat", all -> ofTexts("json_concat", DataTypes.StringType, all, JsonFunctions::concat));
        add.accept(
                "ksql_json_has",
                both -> ofTexts(
                        "json_array_contains",
                        DataTypes.BooleanType,
                        both,
                        values -> isJson(values[0]) && contains(parse(values[0]), parse(values[1]))));
    }

    private static Computed ofTexts(String name, DataType type, List<Expression> arguments, Computed.Body body) {
        return new Computed(name, type, KsqlFunctions.texts(arguments), body);
    }

    private static JsonNode parse(Object text) {
        return JsonTree.parse(((UTF8String) text).getBytes());
    }

    private static boolean isJson(Object text) {
        try {
            return !parse(text).isMissingNode();
        } catch (UnreadableException e) {
            return false;
        }
    }

    private static @Nullable Object field(JsonNode json, String path) {
        JsonNode node = json;
        Matcher step = STEP.matcher(path);
        for (int at = 1; at < path.length() || !path.startsWith("$"); at = step.end()) {
            if (!path.startsWith("$") || !step.region(at, path.length()).lookingAt()) {
                throw new IllegalArgumentException(path + " is no path such as $.a.b[0]");
            }
            node = step.group(2) != null
                    ? node.path(Integer.parseInt(step.group(2)))
                    : node.path(requireNonNullElse(step.group(1), step.group(3)));
        }
        return Typed.fromJson(new JsonTree(node, path), DataTypes.StringType);
    }

    private static @Nullable Object items(JsonNode json) {
        ArrayNode items = Json.MAPPER.createArrayNode();
        json.forEach(item -> items.add(Json.plainly(item)));
        return json.isArray() ? Typed.fromJson(new JsonTree(items, ""), ITEMS) : null;
    }

    private static @Nullable Object records(JsonNode json) {
        ObjectNode records = Json.MAPPER.createObjectNode();
        json.properties().forEach(field -> records.put(field.getKey(), Json.plainly(field.getValue())));
        return json.isObject() ? Typed.fromJson(new JsonTree(records, ""), RECORDS) : null;
    }

    /** Objects are merged, and a later field wins. Anything else makes one array. */
    private static UTF8String concat(Object[] texts) {
        List<JsonNode> parts = Stream.of(texts).map(JsonFunctions::parse).toList();
        ObjectNode object = Json.MAPPER.createObjectNode();
        ArrayNode list = Json.MAPPER.createArrayNode();
        for (JsonNode part : parts) {
            part.properties().forEach(field -> object.set(field.getKey(), field.getValue()));
            (part.isArray() ? part : List.of(part)).forEach(list::add);
        }
        return UTF8String.fromString(Json.plainly(parts.stream().allMatch(JsonNode::isObject) ? object : list));
    }

    private static boolean contains(JsonNode list, JsonNode wanted) {
        boolean found = false;
        for (JsonNode item : list) {
            found |= (item.isNumber() && wanted.isNumber())
                    ? item.decimalValue().compareTo(wanted.decimalValue()) == 0
                    : item.equals(wanted);
        }
        return found && list.isArray();
    }
}
