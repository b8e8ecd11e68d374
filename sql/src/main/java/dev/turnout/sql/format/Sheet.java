package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Message;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file, as spreadsheets save it. Its header and its separator are those that name the most columns. */
public final class Sheet {
    private static final int HEAD_CHARACTERS = 1 << 18;
    private static final int HEADER_ROWS = 50;
    private static final Pattern TOTAL = Pattern.compile(
            "(?i)(grand ?)?(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?|total g[eé]n[eé]ral) ?:?");

    private final Map<String, Target> declared = new HashMap<>();
    private final Cells cells = new Cells();
    private final Header header;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private long sinceRow;
    private @Nullable Raw ahead;

    private record Raw(long line, List<String> cells) {}

    /** A column, or a field of one, which a header names with dots. */
    private record Target(JsonPointer pointer, String name, DataType type) {}

    private record Header(char delimiter, int row, List<String> names, long known) {}

    /** One row of the file. {@code fields} gives the row as an object, or throws an {@link UnreadableException} */
    public record Line(long number, String text, Supplier<JsonNode> fields) {}

    public Sheet(InputStream bytes, StructType columns) throws IOException {
        index(columns, "");
        Reader text = new java.io.BufferedReader(new InputStreamReader(
                BOMInputStream.builder().setInputStream(bytes).get(), UTF_8.newDecoder()));
        text.mark(HEAD_CHARACTERS + 1);
        char[] buffer = new char[HEAD_CHARACTERS];
        String head = new String(buffer, 0, org.apache.commons.io.IOUtils.read(text, buffer));
        text.reset();
        header = ",;\t|"
                .chars()
                .mapToObj(delimiter -> headers(head, (char) delimiter))
                .flatMap(Function.identity())
                .reduce((best, other) -> other.known > best.known ? other : best)
                .filter(best -> best.known > 0)
                .orElseThrow(() -> new IOException("none of its first rows is a header with any of the columns "
                        + String.join(", ", columns.fieldNames())));
        if (header.names.stream()
                        .filter(name -> declared.containsKey(normal(name)))
                        .count()
                > header.known) {
            throw new IOException("its header names a column twice");
        }
        rows(head, header.delimiter).stream().skip(header.row + 1).forEach(row -> IntStream.range(
                        0, Math.min(row.size(), header.names.size()))
                .forEach(i -> cells.observe(row.get(i), target(i).type)));
        parser = format(header.delimiter).parse(bounded(text));
        records = parser.iterator();
        for (int row = 0; row <= header.row; row++) {
            records.next();
        }
    }

    private void index(StructType struct, String prefix) {
        for (StructField field : struct.fields()) {
            String path = prefix + field.name();
            declared.putIfAbsent(
                    normal(path),
                    new Target(
                            JsonPointer.compile("/"
                                    + path.replace("~", "~0")
                                            .replace("/", "~1")
                                            .replace(prefix.isEmpty() ? '\0' : '.', '/')),
                            path,
                            field.dataType()));
            if (field.dataType() instanceof StructType inner) {
                index(inner, path + ".");
            }
        }
    }

    private static String normal(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    private Stream<Header> headers(String head, char delimiter) {
        List<List<String>> rows = rows(head, delimiter);
        return IntStream.range(0, Math.min(HEADER_ROWS, rows.size()))
                .mapToObj(row -> new Header(
                        delimiter,
                        row,
                        rows.get(row),
                        rows.get(row).stream()
                                .map(Sheet::normal)
                                .distinct()
                                .filter(declared::containsKey)
                                .count()));
    }

    /** As many as can be read: the head may end inside a quoted cell. */
    private static List<List<String>> rows(String head, char delimiter) {
        List<List<String>> rows = new ArrayList<>();
        try {
            CSVParser.parse(head, format(delimiter)).forEach(record -> rows.add(record.toList()));
            return rows;
        } catch (IOException | UncheckedIOException e) {
            return rows;
        }
    }

    private static CSVFormat format(char delimiter) {
        return CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(delimiter != '\t')
                .setTrailingData(true)
                .build();
    }

    /** A quote that is never closed would otherwise make the rest of the file one cell, in memory. */
    private Reader bounded(Reader text) {
        return new org.apache.commons.io.input.ProxyReader(text) {
            @Override
            protected void afterRead(int count) throws IOException {
                sinceRow += count;
                if (sinceRow > 2L * Message.MAX_BYTES) {
                    throw new IOException(
                            "a row is larger than the limit of 1 MiB, or has a quote that is never closed");
                }
            }
        };
    }

    private Target target(int column) {
        String name = header.names.get(column).strip();
        return declared.getOrDefault(
                normal(name), new Target(JsonPointer.empty().appendProperty(name), name, DataTypes.StringType));
    }

    /** The declared columns that the header does not name. */
    public List<String> absent() {
        return declared.values().stream()
                .map(Target::name)
                .filter(name -> !name.contains("."))
                .filter(name -> IntStream.range(0, header.names.size())
                        .noneMatch(i -> (target(i).name + ".").startsWith(name + ".")))
                .sorted()
                .toList();
    }

    /** The next row that is neither empty nor the header again. */
    public Optional<Line> next() throws IOException {
        Raw row = ahead == null ? read() : ahead;
        ahead = null;
        if (row == null) {
            return Optional.empty();
        }
        String label = row.cells.stream()
                .filter(cell -> !cell.isBlank())
                .findFirst()
                .orElseThrow()
                .strip();
        boolean total = TOTAL.matcher(label).matches();
        ahead = total ? read() : null;
        boolean footer = total && ahead == null;
        return Optional.of(new Line(row.line, format(header.delimiter).format(row.cells.toArray()), () -> {
            if (footer) {
                throw new UnreadableException("the last row starts with " + label
                        + ", and looks like the sum of the others; if it is data, move it up");
            }
            return fields(row.cells);
        }));
    }

    private @Nullable Raw read() throws IOException {
        try {
            for (long line = parser.getCurrentLineNumber() + 1;
                    records.hasNext();
                    line = parser.getCurrentLineNumber() + 1) {
                List<String> row = records.next().toList();
                sinceRow = 0;
                if (!row.stream().allMatch(String::isBlank) && !row.equals(header.names)) {
                    return new Raw(line, row);
                }
            }
            return null;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private JsonNode fields(List<String> row) {
        if (row.stream().skip(header.names.size()).anyMatch(cell -> !cell.isBlank())) {
            throw new UnreadableException("it has " + row.size() + " cells, and the header " + header.names.size());
        }
        if (row.size() == 1 && header.known > 1) {
            throw new UnreadableException("it is one cell, and looks like a note rather than a row");
        }
        ObjectNode fields = Json.MAPPER.createObjectNode();
        for (int i = 0; i < Math.min(row.size(), header.names.size()); i++) {
            Target target = target(i);
            JsonNode value = cells.read(row.get(i), target.type, target.name, header.delimiter);
            if (!value.isNull() && !target.name.isEmpty()) {
                JsonNode typed =
                        Typed.toJson(Typed.fromJson(new JsonTree(value, target.name), target.type), target.type);
                fields.withObject(target.pointer.head())
                        .set(target.pointer.last().getMatchingProperty(), typed);
            }
        }
        return fields;
    }
}
