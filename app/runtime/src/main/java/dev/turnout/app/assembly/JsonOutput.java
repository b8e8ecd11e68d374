package dev.turnout.app.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.builtin.meetup.EventKeywordsView;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.settings.OutputTopic;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.ViewRow;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** One of the built-in output topics: the row's key as text, and its columns as JSON under that topic's names. */
public record JsonOutput(OutputTopic output, String topic) implements RowEncoder {
    @Override
    public String view() {
        return output == OutputTopic.TOPIC_KEYWORDS ? EventKeywordsView.NAME : output.view();
    }

    @Override
    public byte[] key(ViewRow row) {
        return row.key().getBytes(UTF_8);
    }

    @Override
    public boolean resembles(byte[] value) {
        try {
            return JsonTree.parse(value)
                    .has(
                            switch (output) {
                                case RSVPS_FINAL_TABLE -> "RSVPS_COUNT";
                                case KEYWORDS_COUNTED -> "COUNT_K";
                                case TOPIC_KEYWORDS -> "keywords";
                            });
        } catch (UnreadableException e) {
            return false;
        }
    }

    @Override
    public byte[] value(ViewRow row) {
        ObjectNode columns = row.columns();
        ObjectNode value = Json.MAPPER.createObjectNode();
        BiConsumer<String, String> copy = (field, column) -> value.set(field, columns.path(column));
        switch (output) {
            case RSVPS_FINAL_TABLE -> {
                copy.accept("EVENTID", "event_id");
                copy.accept("NAME", "name");
                copy.accept("EVENT_GROUP__URLNAME", "group_urlname");
                Stream.of("lon", "lat", "localized_location", "state", "country", "region")
                        .forEach(column -> copy.accept("EVENT_GROUP__" + column.toUpperCase(Locale.ROOT), column));
                copy.accept("RSVPS_COUNT", "rsvps_count");
            }
            case KEYWORDS_COUNTED -> {
                copy.accept("KEYWORD", "keyword");
                copy.accept("COUNT_K", "count");
                copy.accept("COUNTRY", "countries");
            }
            case TOPIC_KEYWORDS -> value.setAll(columns);
        }
        return value.toString().getBytes(UTF_8);
    }
}
