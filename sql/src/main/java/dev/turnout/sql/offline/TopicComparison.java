package dev.turnout.sql.offline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.run.TopicEncoder;
import dev.turnout.storage.control.Catalogue;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares views' topics with the records that one of ksqlDB's tests expects. Those are every change, so of a table only each key's
 * last counts.
 */
record TopicComparison(Catalogue catalogue, List<TopicEncoder> encoders, Rows rows) {
    /** ksqlDB adds up doubles in order, and Turnout exactly. */
    private static final MathContext DIGITS = new MathContext(10);

    List<String> faults(JsonNode outputs) {
        Map<String, List<JsonNode>> byTopic = new TreeMap<>();
        outputs.forEach(output -> byTopic.computeIfAbsent(output.path("topic").asText(), topic -> new ArrayList<>())
                .add(output));
        byTopic.keySet().removeIf(topic -> topic.startsWith("_confluent"));
        if (byTopic.isEmpty()) {
            encoders.forEach(view -> byTopic.put(view.topic(), List.of()));
        }
        return byTopic.entrySet().stream()
                .flatMap(topic -> encoders.stream()
                        .filter(view -> view.topic().equals(topic.getKey()))
                        .findFirst()
                        .map(view -> faults(view, topic.getValue()))
                        .orElse(List.of("no view writes to the topic " + topic.getKey()))
                        .stream())
                .toList();
    }

    private List<String> faults(TopicEncoder view, List<JsonNode> outputs) {
        boolean table = Optional.ofNullable(catalogue.statements.get(Trend.viewOf(view.view())))
                .map(stored -> SqlStatement.Create.of(stored).head().table())
                .orElse(true);
        Map<Object, JsonNode> last = new LinkedHashMap<>();
        outputs.forEach(output -> last.put(
                table
                        ? List.of(
                                output.path("key").isMissingNode() ? NullNode.getInstance() : output.path("key"),
                                output.at("/window/start"),
                                output.at("/window/end"))
                        : last.size(),
                output));
        List<JsonNode> expected = last.values().stream()
                .filter(output -> output.hasNonNull("value"))
                .map(output -> {
                    ObjectNode row = decoded(
                                    view.keys(),
                                    view.keys().columns().isEmpty()
                                            ? null
                                            : view.keys().encodeAsIs(output.path("key")))
                            .setAll(decoded(view.values(), view.values().encodeAsIs(output.path("value"))));
                    return (JsonNode)
                            (view.window() == WindowKey.NONE
                                    ? row
                                    : row.put(
                                                    ViewShape.WINDOW_START,
                                                    output.at("/window/start").asLong())
                                            .put(
                                                    ViewShape.WINDOW_END,
                                                    output.at("/window/end").asLong()));
                })
                .toList();
        // A view without a key has among its values what ksqlDB has in the key.
        Set<String> named = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        outputs.forEach(output -> output.path("value").fieldNames().forEachRemaining(named::add));
        List<JsonNode> found = new ArrayList<>();
        rows.scan(view.view(), Scopes.WORLD, served -> {
            ObjectNode columns = served.exactColumns();
            ObjectNode row = decoded(view.keys(), view.keys().encode(columns))
                    .setAll(decoded(view.values(), view.value(served)));
            (view.window() == WindowKey.NONE
                            ? Stream.<String>of()
                            : Stream.of(ViewShape.WINDOW_START, ViewShape.WINDOW_END))
                    .forEach(bound -> row.set(
                            bound,
                            columns.path(view.shape()
                                    .keys()
                                    .get(view.shape().keys().size() - (bound.equals(ViewShape.WINDOW_END) ? 1 : 2)))));
            row.properties()
                    .removeIf(column -> view.shape().keys().isEmpty()
                            && view.values().format().wrapped()
                            && !named.isEmpty()
                            && !named.contains(column.getKey()));
            found.add(row);
        });
        return Difference.between(view.topic(), expected, found, DIGITS);
    }

    private static ObjectNode decoded(Serde serde, byte @Nullable [] bytes) {
        return bytes == null || serde.columns().isEmpty()
                ? Json.MAPPER.createObjectNode()
                : Typed.toJson(Typed.fromJson(new JsonTree(serde.decode(bytes), ""), serde.columns()), serde.columns())
                                instanceof ObjectNode row
                        ? row
                        : Json.MAPPER.createObjectNode();
    }
}
