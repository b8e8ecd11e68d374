package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.JsonValue;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.Header;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.Secret;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Relations;
import dev.turnout.storage.control.Catalogue;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Kafka messages that are written as JSON, one a line: as {@code ingest --messages} takes them, or as kcat dumps them. */
public final class MessageLines {
    private final Map<String, Declared> declared;
    private final Map<String, String> sources;

    /** A message, and the name of the source, the stream or the table that it is for. */
    public record Addressed(Outgoing message, String reader) {}

    /** @param sources the label of each topic that a source reads */
    public MessageLines(Catalogue catalogue, Secret registry, Map<String, String> sources) {
        this.sources = sources;
        declared = new Relations(catalogue, registry)
                .allDeclared().stream()
                        .collect(Collectors.toMap(
                                Declared::topic,
                                table -> table,
                                (one, other) -> one.keys().isEmpty() ? other : one));
    }

    /** Where several read one topic, one that declares its key is chosen. */
    public Optional<Declared> over(String topic) {
        return Optional.ofNullable(declared.get(topic));
    }

    private static boolean isOfKcat(JsonNode line) {
        return line.has("payload") && !line.has("value");
    }

    /** With its key and its value as text, whatever is declared. */
    public static Outgoing asWritten(JsonNode line) {
        return new Outgoing(
                line.path("topic").asText(),
                null,
                text(line.path("key")),
                text(line.path(isOfKcat(line) ? "payload" : "value")));
    }

    /**
     * Encodes a line for its topic.
     *
     * @throws UnreadableException if it is a reject
     */
    public Addressed read(JsonNode json) {
        JsonTree line = new JsonTree(json, "");
        String topic = line.get("topic").text();
        boolean ofKcat = isOfKcat(json);
        JsonNode key = line.get("key").node();
        JsonNode value = line.get(ofKcat ? "payload" : "value").node();
        if (value.isMissingNode()) {
            throw new UnreadableException("value is missing; null makes a tombstone");
        }
        Long time = ofKcat && json.path("ts").asLong() <= 0 ? null : timestamp(line.get(ofKcat ? "ts" : "timestamp"));
        List<Header> headers = headers(line.get("headers"));
        if (sources.containsKey(topic)) {
            return new Addressed(new Outgoing(topic, null, text(key), text(value)).with(headers), sources.get(topic));
        }
        Declared table = over(topic)
                .orElseThrow(() -> new UnreadableException(
                        "no stream or table is declared over the topic " + Labels.shortened(topic, 100)));
        byte[] keyBytes = bytes(table.key(), key, ofKcat);
        if (table.options().window() != WindowKey.NONE) {
            keyBytes = table.options()
                    .window()
                    .appendTo(
                            requireNonNullElse(keyBytes, new byte[0]),
                            line.get("window").get("start").whole(),
                            line.get("window").get("end").whole());
        }
        return new Addressed(
                new Outgoing(topic, time, keyBytes, bytes(table.value(), value, ofKcat)).with(headers), table.name());
    }

    /** An object of texts; kcat's list of keys and texts in turn; or ksqlDB's list of keys with values in base64. */
    private static List<Header> headers(JsonTree given) {
        List<Header> headers = new ArrayList<>();
        given.node().properties().forEach(header -> headers.add(new Header(header.getKey(), text(header.getValue()))));
        for (Iterator<JsonValue> items = (given.node().isObject() ? List.<JsonValue>of() : given.items()).iterator();
                items.hasNext(); ) {
            JsonTree item = (JsonTree) items.next();
            headers.add(
                    item.node().isObject()
                            ? new Header(item.get("key").text(), (byte[])
                                    Typed.fromJson(item.get("value"), DataTypes.BinaryType))
                            : new Header(item.text(), items.hasNext() ? text(((JsonTree) items.next()).node()) : null));
        }
        headers.removeIf(header -> header.key().startsWith(Header.OWN));
        return headers;
    }

    /** kcat writes a message's JSON inside a text. */
    private static byte @Nullable [] bytes(Serde serde, JsonNode given, boolean ofKcat) {
        if (!ofKcat || !given.isTextual()) {
            return serde.encodeAsIs(given);
        }
        return serde.format().kind() == Serde.Kind.JSON
                ? text(given)
                : serde.encodeAsIs(
                        serde.namesSchemas() && given.asText().startsWith("{") ? JsonTree.parse(text(given)) : given);
    }

    /** A number is in milliseconds, as in Kafka. */
    private static @Nullable Long timestamp(JsonTree given) {
        Long time = !given.isPresent() ? null : (Long) (given.text().matches("-?\\d+") ? given.whole() : given.time());
        if (time != null && (time < 0 || time >= 1e14)) {
            throw given.mismatch("epoch milliseconds, or a date from 1970");
        }
        return time;
    }

    private static byte @Nullable [] text(JsonNode value) {
        return value.isNull() || value.isMissingNode()
                ? null
                : (value.isTextual() ? value.asText() : Json.plainly(value)).getBytes(UTF_8);
    }
}
