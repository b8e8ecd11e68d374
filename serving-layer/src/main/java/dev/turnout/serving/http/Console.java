package dev.turnout.serving.http;

import dev.turnout.core.view.ViewShape;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one-off queries for the SQL page. The serving layer knows no SQL, so the application gives it this. */
public interface Console extends AutoCloseable {
    /**
     * Returns JSON, with {@code columns}, {@code rows} and {@code complete}.
     *
     * @throws UsageException if the query is at fault
     */
    String select(String query, int mostRows);

    /** The same, but only if the served rows can answer it. */
    default Optional<String> served(String query, int mostRows) {
        return Optional.empty();
    }

    /** For each view in SQL that can tell, how to select what lies behind a row, as something that JSON can hold. */
    default Map<String, ?> provenance(List<ViewShape> views) {
        return Map.of();
    }

    /** The columns of each built-in table, in words. */
    default Map<String, String> builtInTables() {
        return Map.of();
    }

    @Override
    default void close() {}
}
