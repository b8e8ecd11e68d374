package dev.turnout.core.view;

import dev.turnout.core.Json;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view as its readers see it.
 *
 * @param scopes the kinds of scope besides {@code world}
 * @param keys the columns that the key is made of
 * @param columns the other columns
 */
public record ViewShape(String name, Exposure exposure, List<String> scopes, List<String> keys, List<String> columns)
        implements Serializable {
    /** Joins the parts of a key. It sorts below every other character, so keys sort part by part. */
    public static final String SEPARATOR = "\0";

    public enum Exposure {
        /** Ranked, and published in a {@code top_} table. */
        PUBLIC,
        /** Ranked, for Turnout's own use. */
        RANKED,
        /** Read by key or scanned. */
        UNRANKED
    }

    /** Each of the last three is a list of names, separated by spaces. */
    static ViewShape of(String name, Exposure exposure, String scopes, String keys, String columns) {
        return new ViewShape(name, exposure, names(scopes), names(keys), names(columns));
    }

    private static List<String> names(String names) {
        return names.isEmpty() ? List.of() : List.of(names.split(" "));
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
        return "top_" + name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    }

    /** The stored key of a row with these key columns. */
    public String keyOf(List<String> parts) {
        return String.join(SEPARATOR, parts);
    }

    String json(String key, List<?> values) {
        StringBuilder row = new StringBuilder(160).append('{');
        String[] parts = keys.size() == 1 ? new String[] {key} : key.split(SEPARATOR, -1);
        for (int i = 0; i < keys.size(); i++) {
            append(row, keys.get(i), parts[i]);
        }
        for (int i = 0; i < columns.size(); i++) {
            append(row, columns.get(i), values.get(i));
        }
        return row.append('}').toString();
    }

    private static void append(StringBuilder row, String column, @Nullable Object value) {
        Json.append(row.length() > 1 ? row.append(',') : row, column);
        Json.append(row.append(':'), value);
    }
}
