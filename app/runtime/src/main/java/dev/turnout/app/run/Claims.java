package dev.turnout.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.record.Reject;
import dev.turnout.core.settings.Settings;
import dev.turnout.ingest.Claim;
import dev.turnout.ingest.Item;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.Sheet;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Relations;
import dev.turnout.storage.control.Catalogue;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What becomes of the files of {@code --topic} and {@code --messages}. */
public final class Claims {
    private Claims() {}

    /** Each object or line of CSV is a row. A topic's name stands for the stream or table over it. */
    public static Claim rows(String name, Catalogue catalogue, Settings settings, Consumer<String> say) {
        Declared table = new Relations(catalogue, settings.schemaRegistry())
                .declared(name)
                .or(() -> Optional.ofNullable(byTopic(catalogue, settings).get(name)))
                .orElseThrow(() ->
                        new TurnoutException("no stream or table " + name + " is declared: turnout sql declares one"));
        return new Claim.OfTables() {
            @Override
            public Optional<Item> of(byte[] json) {
                return Optional.of(new Item.Routed(table.message(JsonTree.parse(json), null), table.name()));
            }

            @Override
            public boolean readsDumps() {
                return true;
            }

            @Override
            public Optional<Rows> keyed(String file, InputStream text) throws IOException {
                return ConsoleLines.begin(text) ? Optional.of(new ConsoleLines(table, file, text)) : Optional.empty();
            }

            @Override
            public Rows rows(String file, InputStream text) throws IOException {
                Sheet sheet = new Sheet(text, table.columns());
                if (!sheet.absent().isEmpty()) {
                    say.accept(file + " has no column " + String.join(", ", sheet.absent()) + ": taken as null");
                }
                return () -> sheet.next().map(line -> {
                    try {
                        return new Item.Routed(table.message(line.fields().get(), null), table.name());
                    } catch (UnreadableException e) {
                        return new Item.Refused(
                                line.text().getBytes(UTF_8), new Reject(file + ":" + line.number(), e.reason()));
                    }
                });
            }
        };
    }

    /** Each line is a message. {@code sources} has the label of each topic that a source reads */
    public static Claim messages(Catalogue catalogue, Settings settings, Map<String, String> sources) {
        Map<String, Declared> declared = byTopic(catalogue, settings);
        return new Claim() {
            @Override
            public Optional<Item> of(byte[] json) {
                JsonTree line = new JsonTree(JsonTree.parse(json), "");
                String topic = line.get("topic").text();
                JsonNode key = line.get("key").node();
                boolean ofKcat = line.node().has("payload") && !line.node().has("value");
                JsonNode value = line.get(ofKcat ? "payload" : "value").node();
                if (value.isMissingNode()) {
                    throw new UnreadableException("value is missing; null makes a tombstone");
                }
                Long time = ofKcat && line.node().path("ts").asLong() <= 0
                        ? null
                        : timestamp(line.get(ofKcat ? "ts" : "timestamp"));
                Declared table = declared.get(topic);
                if (sources.containsKey(topic)) {
                    return Optional.of(
                            new Item.Routed(new Outgoing(topic, null, text(key), text(value)), sources.get(topic)));
                }
                if (table == null) {
                    throw new UnreadableException(
                            "no stream or table is declared over the topic " + Labels.shortened(topic, 100));
                }
                return Optional.of(new Item.Routed(
                        new Outgoing(topic, time, bytes(table.key(), key, ofKcat), bytes(table.value(), value, ofKcat)),
                        table.name()));
            }

            @Override
            public boolean readsDumps() {
                return true;
            }
        };
    }

    /** kcat writes a message's JSON inside a text. */
    private static byte @Nullable [] bytes(Serde serde, JsonNode given, boolean ofKcat) {
        return ofKcat && serde.format().kind() == Serde.Kind.JSON ? text(given) : serde.encodeAsIs(given);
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

    /** The declared streams and tables by topic. Where several read one topic, one that declares its key is chosen. */
    private static Map<String, Declared> byTopic(Catalogue catalogue, Settings settings) {
        Relations relations = new Relations(catalogue, settings.schemaRegistry());
        return catalogue.names().stream()
                .flatMap(name -> relations.declared(name).stream())
                .collect(Collectors.toMap(
                        Declared::topic,
                        table -> table,
                        (one, other) -> one.keys().isEmpty() ? other : one));
    }
}
