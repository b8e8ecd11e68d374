package dev.turnout.storage.control;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.turnout.core.Json;
import dev.turnout.storage.cassandra.Cassandra;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Named JSON documents on one subject, each with a single writer. */
public record Notes<T>(Cassandra cassandra, String subject, Class<T> type) {
    public void put(String name, T document) {
        cassandra.execute(
                "INSERT INTO turnout.notes (subject, name, document) VALUES (?, ?, ?)",
                subject,
                name,
                Json.write(document));
    }

    public void put(String name, T document, long timestamp) {
        cassandra.execute(
                "INSERT INTO turnout.notes (subject, name, document) VALUES (?, ?, ?) USING TIMESTAMP ?",
                subject,
                name,
                Json.write(document),
                timestamp);
    }

    public Optional<T> get(String name) {
        return Optional.ofNullable(cassandra
                        .execute("SELECT document FROM turnout.notes WHERE subject = ? AND name = ?", subject, name)
                        .one())
                .map(this::document);
    }

    public void remove(String name) {
        cassandra.execute("DELETE FROM turnout.notes WHERE subject = ? AND name = ?", subject, name);
    }

    public Map<String, T> all() {
        Map<String, T> documents = new TreeMap<>();
        cassandra
                .execute("SELECT document, name FROM turnout.notes WHERE subject = ?", subject)
                .forEach(row -> documents.put(row.getString(1), document(row)));
        return documents;
    }

    private T document(Row row) {
        return Json.read(requireNonNull(row.getString(0)), type);
    }
}
