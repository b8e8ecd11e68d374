package dev.turnout.core.view;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Spelling;
import dev.turnout.core.Json;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view as its readers see it.
 *
 * @param scopes the kinds of scope besides {@code world}
 * @param keys the columns that the key is made of
 * @param columns the other columns
 * @param types the CQL type of each column, or {@link #NESTED}
 * @param spellings those of key columns, and of each {@code kind:} of scope, that are not exact
 * @param bucketHours the step of its trend; 0 without one
 * @param period how many buckets a row of its trend holds
 * @param typing null for a view of Turnout's own, and in a generation with state of format 5 or less
 */
public record ViewShape(
        String name,
        Exposure exposure,
        List<String> scopes,
        List<String> keys,
        List<String> columns,
        Map<String, String> types,
        Map<String, Spelling> spellings,
        int bucketHours,
        int period,
        Grain grain,
        @Nullable Typing typing)
        implements Serializable {
    /** Joins the parts of a key. It sorts below every other character, so keys sort part by part. */
    public static final String SEPARATOR = "\0";

    /** The type of a list, a map or a struct that a public table holds as JSON text. */
    public static final String NESTED = "json";

    public static final String WINDOW_START = "WINDOWSTART";
    public static final String WINDOW_END = "WINDOWEND";

    public enum Exposure {
        /** Ranked, and published in a {@code top_} table. */
        PUBLIC,
        /** Ranked, for Turnout's own use. */
        RANKED,
        /** Read by key or scanned. */
        UNRANKED
    }

    /** What one row stands for. */
    public enum Grain {
        KEY,
        /** A key in a window, whose start and end are the last two parts of the stored key. */
        WINDOW,
        /** A message, of which a key may have many. Its identity is the last part of the stored key. */
        MESSAGE
    }

    /**
     * What a query needs to know besides.
     *
     * @param sqlTypes Spark's JSON for the type of each column whose CQL type says too little
     * @param order such as {@code count DESC}, if the served order is that of one column, with nulls last; else empty
     */
    public record Typing(Map<String, String> sqlTypes, String order) implements Serializable {}

    /** A stored shape may leave out what it has none of. */
    public ViewShape {
        types = requireNonNullElse(types, Map.of());
        spellings = requireNonNullElse(spellings, Map.of());
        grain = requireNonNullElse(grain, Grain.KEY);
    }

    /** The shape of a view that Turnout keeps for itself. */
    public static ViewShape internal(String name, Exposure exposure, List<String> keys, String... columns) {
        return new ViewShape(
                name, exposure, List.of(), keys, List.of(columns), Map.of(), Map.of(), 0, 0, Grain.KEY, null);
    }

    public List<String> allColumns() {
        return Stream.concat(keys.stream(), columns.stream()).toList();
    }

    /** How many ranks of a scope are kept, given the {@code top-depth} setting. */
    public int depth(int topDepth) {
        return switch (exposure) {
            case PUBLIC -> topDepth;
            case RANKED -> 100;
            case UNRANKED -> 0;
        };
    }

    public String topTable() {
        return topTable(name);
    }

    public static String topTable(String view) {
        return "top_" + view.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    }

    public Optional<Trend> trend() {
        return bucketHours == 0 ? Optional.empty() : Optional.of(new Trend(this));
    }

    /** The names of its public tables. */
    public List<String> tables() {
        return Stream.concat(Stream.of(topTable()), trend().map(Trend::table).stream())
                .toList();
    }

    public Spelling spelling(String keyOrKind) {
        return spellings.getOrDefault(keyOrKind, Spelling.EXACT);
    }

    /** The stored key of a row with these key columns. */
    public String keyOf(List<String> parts) {
        return String.join(SEPARATOR, parts);
    }

    /** A row whose key columns are the parts of its stored key. */
    public ViewRow row(String key, long measure, List<?> values) {
        StringBuilder row = new StringBuilder(160).append('{');
        String[] parts = keys.size() == 1 ? new String[] {key} : key.split(SEPARATOR, -1);
        for (int i = 0; i < keys.size(); i++) {
            append(row, keys.get(i), "bigint".equals(types.get(keys.get(i))) ? Long.valueOf(parts[i]) : parts[i]);
        }
        for (int i = 0; i < columns.size(); i++) {
            append(row, columns.get(i), values.get(i));
        }
        return new ViewRow(key, measure, row.append('}').toString()).within(ViewRow.MOST_BYTES);
    }

    private static void append(StringBuilder row, String column, @Nullable Object value) {
        Json.append(row.length() > 1 ? row.append(',') : row, column);
        Json.append(row.append(':'), value);
    }
}
