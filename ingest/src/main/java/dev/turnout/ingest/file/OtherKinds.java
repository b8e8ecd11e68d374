package dev.turnout.ingest.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.turnout.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a file that holds no JSON records by how it begins, so that it gets one cause and not a reject for each line. */
final class OtherKinds {
    static final String SPREADSHEET =
            "it looks like a spreadsheet, and records must be JSON: export its rows as JSON Lines, named as docs/views.md says";

    static final String CSV = "it looks like CSV";
    static final String DUMP = "it looks like a dump of Kafka messages:";

    private static final int HEAD_BYTES = 1 << 15;
    private static final String CONVERT = ", and records must be JSON: write one object a line";
    private static final Map<String, String> BY_MAGIC = Map.of(
            "PAR1", "it looks like Parquet" + CONVERT + ", as DuckDB's COPY or Spark's write.json does",
            "ORC", "it looks like ORC" + CONVERT,
            "Obj\1", "it looks like an Avro file" + CONVERT + ", as avro-tools tojson does",
            "SQLite format", "it looks like a SQLite database" + CONVERT,
            "%PDF", "it looks like a PDF document" + CONVERT,
            "\u00D0\u00CF\u0011\u00E0", SPREADSHEET,
            "<", "it looks like XML or HTML" + CONVERT);

    private static final Pattern JSON_LINE = Pattern.compile(
            "(?m)^(\u00EF\u00BB\u00BF)?[ \\t]*+(\\{|\\[[ \\t]*+([{\\[]|$)|window\\.YTD|event: ?[\\w.]+\\r?\\ndata:)");
    private static final Pattern KEYED_LINE = Pattern.compile("[^{\"]++\\{\".*");

    private OtherKinds() {}

    /**
     * Looks at what is there without waiting for more, since the text may come down a slow pipe.
     *
     * @param text must support {@code mark}, and is left where it was
     */
    static Optional<String> of(InputStream text) throws IOException {
        byte[] bytes = new byte[HEAD_BYTES];
        text.mark(HEAD_BYTES);
        int length = Math.max(0, text.read(bytes));
        text.reset();
        String head = new String(bytes, 0, length, ISO_8859_1);
        List<String> lines =
                head.lines().filter(line -> !line.isBlank()).limit(20).toList();
        Optional<String> binary =
                BY_MAGIC.keySet().stream().filter(head::startsWith).findFirst().map(BY_MAGIC::get);
        if (binary.isPresent() || lines.isEmpty()) {
            return binary.filter(
                    kind -> head.indexOf(0) >= 0 || !JSON_LINE.matcher(head).find());
        }
        if (isKafkaMessage(lines.get(0))) {
            return Optional.of(
                    DUMP
                            + " send it with --messages, or give their values alone, as jq -c '.payload // .value | fromjson? // .' does");
        }
        if (JSON_LINE.matcher(head).find()) {
            return Optional.empty();
        }
        if (lines.stream().allMatch(KEYED_LINE.asMatchPredicate())) {
            return Optional.of(
                    "it looks like a dump of Kafka messages, or a log: each line has a key or a time before its JSON; cut that off, as sed 's/^[^{]*//' does");
        }
        if (head.indexOf(0) >= 0) {
            return Optional.of("it is not text in UTF-8" + CONVERT);
        }
        // A title may stand above the header.
        boolean separated = ",;\t|"
                .chars()
                .anyMatch(separator -> lines.stream()
                                .filter(line -> line.indexOf(separator) >= 0)
                                .count()
                        > Math.max(1, lines.size() / 2));
        return separated
                ? Optional.of(
                        CSV + CONVERT
                                + ", named as docs/views.md says; mlr --icsv --ojsonl cat does that, and --topic loads CSV into a stream or a table")
                : Optional.empty();
    }

    /** Whether its first sign is that of an object or a list. It is left where it was. */
    static boolean startsAsJson(InputStream text) throws IOException {
        text.mark(HEAD_BYTES);
        int first = text.read();
        for (int read = 1; read < HEAD_BYTES && " \t\r\n\u00EF\u00BB\u00BF".indexOf(first) >= 0; read++) {
            first = text.read();
        }
        text.reset();
        return first == '{' || first == '[' || first < 0;
    }

    private static boolean isKafkaMessage(String line) {
        try {
            JsonNode message = line.contains("\"topic\"") ? Json.MAPPER.readTree(line) : MissingNode.getInstance();
            return message.has("topic")
                    && (message.has("payload") || message.has("value"))
                    && (message.has("key") || message.has("offset"));
        } catch (JsonProcessingException e) {
            return false;
        }
    }
}
