package dev.turnout.sql.lower;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a value of a table's topic says, if a tool that captures a database's changes wrote it.
 *
 * @param row the row after the change, or before a deletion
 * @param enveloped whether the row came inside Debezium's envelope
 */
record Captured(JsonNode row, boolean deletes, boolean enveloped) {
    /** Debezium's {@code op}: create, update, delete, and read in a snapshot. */
    private static final Set<String> CHANGES = Set.of("c", "u", "d", "r");

    private static final Set<String> MONGO_TYPES =
            Set.of("$oid", "$date", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal");

    static Captured plain(JsonNode value) {
        return new Captured(value, false, false);
    }

    /**
     * @param declared tells whether the table has a column of some name
     * @throws UnreadableException for a change that cannot be applied
     */
    static Captured of(JsonNode value, Predicate<String> declared) {
        if (value.path("op").isTextual() && (value.has("after") || value.has("before"))) {
            String op = value.path("op").asText();
            if (!CHANGES.contains(op)) {
                throw new UnreadableException(
                        "of Debezium's changes only c, u, d and r are read, not " + Labels.shortened(op, 20));
            }
            JsonNode row = value.path(op.equals("d") ? "before" : "after");
            if (!op.equals("d") && !row.isObject() && !row.isTextual()) {
                throw new UnreadableException("a change of Debezium's needs the whole row in after");
            }
            return new Captured(
                    row.isTextual() ? document(JsonTree.parse(row.asText().getBytes(UTF_8))) : row,
                    op.equals("d"),
                    true);
        }
        if (Stream.of("database", "table", "type", "data").allMatch(value::has)
                && value.path("data").isContainerNode()
                && !declared.test("data")) {
            throw new UnreadableException((value.path("data").isArray() ? "Canal's" : "Maxwell's")
                    + " envelope is not read as a table: declare a stream with its field data");
        }
        return new Captured(
                value, value.path("__deleted").asText().equals("true") && !declared.test("__deleted"), false);
    }

    /** MongoDB's document is text, in which an object of one field stands for a type that JSON lacks. */
    private static JsonNode document(JsonNode value) {
        if (value instanceof ObjectNode object) {
            if (object.size() == 1 && MONGO_TYPES.contains(object.fieldNames().next())) {
                return document(object.elements().next());
            }
            object.properties().forEach(field -> field.setValue(document(field.getValue())));
        } else if (value instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                list.set(i, document(list.get(i)));
            }
        }
        return value;
    }

    /** Debezium's key for a MongoDB document has its {@code _id} as text, in a record with the one field {@code id}. */
    static JsonNode documentKey(JsonNode key) {
        JsonNode record = key.size() == 1 ? new JsonTree(key, "").get("_id").node() : key.path(0);
        return record.size() == 1 && record.path("id").isTextual()
                ? Json.MAPPER
                        .createObjectNode()
                        .set(
                                "_id",
                                document(JsonTree.parse(
                                        record.path("id").asText().getBytes(UTF_8))))
                : key;
    }
}
