package dev.turnout.serving.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.turnout.api.Labels;
import dev.turnout.core.Json;
import dev.turnout.core.view.ViewRow;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Format;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.regex.Pattern;

/** Rows as a file of CSV. */
final class Downloads {
    /** The columns of built-in views, of trends and of windows that hold epoch milliseconds. */
    private static final Pattern TIME =
            Pattern.compile("(?i)window_?(start|end)|rowtime|(bucket_)?start|time|mtime|from|until|\\w+_at");

    private Downloads() {}

    static void send(Exchange exchange, String name, Answer answer) throws IOException {
        StringBuilder text = new StringBuilder("\uFEFF");
        Format.CSV.print("iso".equals(exchange.parameters().get("times")) ? withTimes(answer) : answer, text);
        String file = Labels.shortened(name.replaceAll("[^\\p{L}\\p{N}_-]+", "-"), 100) + ".csv";
        exchange.with(
                        "Content-Disposition",
                        "attachment; filename=\"" + file.replaceAll("[^\\w.-]", "_") + "\"; filename*=UTF-8''"
                                + URLEncoder.encode(file, UTF_8))
                .send(200, "text/csv", text.toString().getBytes(UTF_8));
    }

    private static Answer withTimes(Answer answer) {
        return new Answer(
                answer.columns(),
                answer.rows().stream()
                        .map(row -> {
                            ObjectNode columns = row.exactColumns();
                            columns.properties().stream()
                                    .filter(column -> TIME.matcher(column.getKey())
                                                    .matches()
                                            && column.getValue().isIntegralNumber()
                                            && column.getValue().asText().matches("\\d{12,13}"))
                                    .forEach(column -> column.setValue(TextNode.valueOf(Instant.ofEpochMilli(
                                                    column.getValue().asLong())
                                            .toString())));
                            return new ViewRow(row.key(), row.measure(), Json.plainly(columns));
                        })
                        .toList());
    }
}
