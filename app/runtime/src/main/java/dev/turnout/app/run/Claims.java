package dev.turnout.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Reject;
import dev.turnout.core.settings.Settings;
import dev.turnout.ingest.Claim;
import dev.turnout.ingest.Item;
import dev.turnout.sql.MessageLines;
import dev.turnout.sql.format.Sheet;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Relations;
import dev.turnout.storage.control.Catalogue;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** What becomes of the files of {@code --topic} and {@code --messages}. */
public final class Claims {
    private Claims() {}

    /** Each object or line of CSV is a row. A topic's name stands for the stream or table over it. */
    public static Claim rows(String name, Catalogue catalogue, Settings settings, Consumer<String> say) {
        Declared table = new Relations(catalogue, settings.schemaRegistry())
                .declared(name)
                .or(() -> new MessageLines(catalogue, settings.schemaRegistry(), Map.of()).over(name))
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
        MessageLines lines = new MessageLines(catalogue, settings.schemaRegistry(), sources);
        return ofLines(line -> {
            MessageLines.Addressed read = lines.read(line);
            return new Item.Routed(read.message(), read.reader());
        });
    }

    /** The same lines, before anything is declared. */
    public static Claim asWritten() {
        return ofLines(line -> new Item.Routed(MessageLines.asWritten(line), ""));
    }

    private static Claim ofLines(Function<JsonNode, Item> read) {
        return new Claim() {
            @Override
            public Optional<Item> of(byte[] json) {
                return Optional.of(read.apply(JsonTree.parse(json)));
            }

            @Override
            public boolean readsDumps() {
                return true;
            }
        };
    }
}
