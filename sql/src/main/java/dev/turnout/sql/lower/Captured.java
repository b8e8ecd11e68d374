package dev.turnout.sql.lower;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a value of a table's topic says, if a tool that captures a database's changes wrote it.
 *
 * @param rows of two that have one key, the later counts
 * @param table its database and its name there, with dots between; empty if the message names none
 * @param position in the database's log
 */
public record Captured(
        List<Row> rows,
        Tool tool,
        String table,
        boolean truncates,
        @Nullable Long position) {
    /**
     * One changed row.
     *
     * @param fields the row after the change, or before a deletion
     */
    public record Row(JsonNode fields, boolean deletes) {}

    /** Whose envelope it came in. Canal's and Maxwell's are both of MySQL's binlog, and much alike. */
    public enum Tool {
        NONE,
        DEBEZIUM,
        BINLOG
    }
    /** Debezium's {@code op}: create, update, delete, read in a snapshot, and truncate. */
    private static final Set<String> CHANGES = Set.of("c", "u", "d", "r", "t");

    private static final Set<String> MONGO_TYPES =
            Set.of("$oid", "$date", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal");

    static Captured plain(JsonNode value) {
        return new Captured(List.of(new Row(value, false)), Tool.NONE, "", false, null);
    }

    /**
     * Opens an envelope.
     *
     * @param declared tells whether the table has a column of some name
     * @throws UnreadableException for a change that cannot be applied
     */
    public static Captured of(JsonNode value, Predicate<String> declared) {
        if (value.path("op").isTextual()
                && (value.has("after")
                        || value.has("before")
                        || (value.path("op").asText().equals("t")
                                && value.path("source").isObject()))) {
            return ofDebezium(value);
        }
        boolean changes = value.has("table") && value.path("data").isContainerNode() && !declared.test("data");
        boolean defines = value.has("sql") && !declared.test("sql") && !declared.test("database");
        if (value.has("database") && value.has("type") && (changes || defines)) {
            return ofBinlog(value);
        }
        return new Captured(
                List.of(new Row(value, value.path("__deleted").asText().equals("true") && !declared.test("__deleted"))),
                Tool.NONE,
                "",
                false,
                null);
    }

    private static Captured ofDebezium(JsonNode value) {
        String op = value.path("op").asText();
        if (!CHANGES.contains(op)) {
            throw new UnreadableException(
                    "of Debezium's changes only c, u, d, r and t are read, not " + Labels.shortened(op, 20));
        }
        JsonNode row = value.path(op.equals("d") ? "before" : "after");
        if (!op.matches("[dt]") && !row.isObject() && !row.isTextual()) {
            throw new UnreadableException("a change of Debezium's needs the whole row in after");
        }
        JsonNode source = value.path("source");
        return new Captured(
                op.equals("t")
                        ? List.of()
                        : List.of(new Row(
                                row.isTextual()
                                        ? document(JsonTree.parse(row.asText().getBytes(UTF_8)))
                                        : row,
                                op.equals("d"))),
                Tool.DEBEZIUM,
                name(source, "db", "schema", "table"),
                op.equals("t"),
                source.path("lsn").isIntegralNumber() ? source.path("lsn").longValue() : null);
    }

    /** An update may change the key, so it deletes the row as it was. Canal has lists where Maxwell has one row. */
    private static Captured ofBinlog(JsonNode value) {
        String type = value.path("type").asText().toLowerCase(Locale.ROOT);
        boolean changesRows = type.matches("(bootstrap-)?insert|init|update|delete");
        if (!changesRows
                && !type.matches(
                        "truncate|(bootstrap|table|database)-.*|query|create|alter|erase|rename|cindex|dindex")) {
            throw new UnreadableException("a change of the type " + Labels.shortened(type, 20) + " is not read");
        }
        Function<JsonNode, Iterable<JsonNode>> each =
                part -> part.isArray() ? part : part.isObject() ? List.of(part) : List.of();
        List<Row> rows = new ArrayList<>();
        Iterator<JsonNode> olds = each.apply(value.path("old")).iterator();
        for (JsonNode row : changesRows ? each.apply(value.path("data")) : List.<JsonNode>of()) {
            if (type.equals("update")
                    && olds.hasNext()
                    && olds.next() instanceof ObjectNode old
                    && row instanceof ObjectNode now) {
                rows.add(new Row(now.deepCopy().setAll(old), true));
            }
            rows.add(new Row(row, type.equals("delete")));
        }
        return new Captured(rows, Tool.BINLOG, name(value, "database", "table"), type.equals("truncate"), null);
    }

    private static String name(JsonNode source, String... parts) {
        return source.path("table").isTextual()
                ? Stream.of(parts)
                        .map(source::path)
                        .filter(JsonNode::isTextual)
                        .map(JsonNode::asText)
                        .collect(joining("."))
                : "";
    }

    /** Whether a name is that of its table, with or without what comes before it. */
    boolean isOf(String name) {
        return ("." + table).toLowerCase(Locale.ROOT).endsWith("." + name.toLowerCase(Locale.ROOT));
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
