package dev.turnout.serving;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import dev.turnout.core.view.ViewRow;
import java.util.List;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Rows in served order, and the names of their columns.
 *
 * @param coverage null unless they are counted over a span of time
 */
public record Answer(
        List<String> columns, List<ViewRow> rows, @Nullable Coverage coverage) {
    public Answer(List<String> columns, List<ViewRow> rows) {
        this(columns, rows, null);
    }

    /** Of a query's result in JSON, with its {@code columns} and its {@code rows}. */
    public static Answer of(JsonNode result) {
        return new Answer(
                StreamSupport.stream(result.path("columns").spliterator(), false)
                        .map(JsonNode::asText)
                        .toList(),
                StreamSupport.stream(result.path("rows").spliterator(), false)
                        .map(row -> new ViewRow("", 0, Json.plainly(row)))
                        .toList());
    }
}
