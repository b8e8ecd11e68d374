package dev.turnout.storage.control;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.turnout.core.Json;
import dev.turnout.storage.cassandra.Cassandra;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A JSON document that several processes change, by compare-and-set. A missing one reads as an empty object. */
public record Register<T>(Cassandra cassandra, String name, Function<String, T> parser) {
    public T read() {
        return document(row());
    }

    /** As {@link #replace}, for a document that is changed in place. */
    public T update(Consumer<T> change) {
        return replace(document -> {
            change.accept(document);
            return document;
        });
    }

    /** Applies the change to the latest document. It runs again if someone else came first. */
    public T replace(UnaryOperator<T> change) {
        while (true) {
            Row row = row();
            T document = change.apply(document(row));
            String json = Json.write(document);
            ResultSet result = row == null
                    ? cassandra.execute(
                            "INSERT INTO turnout.registers (name, revision, document) VALUES (?, ?, ?) IF NOT EXISTS",
                            name,
                            System.currentTimeMillis(),
                            json)
                    : cassandra.execute(
                            "UPDATE turnout.registers SET revision = ?, document = ? WHERE name = ? IF revision = ?",
                            row.getLong(0) + 1,
                            json,
                            name,
                            row.getLong(0));
            if (result.wasApplied()) {
                return document;
            }
        }
    }

    private @Nullable Row row() {
        return cassandra
                .execute("SELECT revision, document FROM turnout.registers WHERE name = ?", name)
                .one();
    }

    private T document(@Nullable Row row) {
        return parser.apply(row == null ? "{}" : requireNonNull(row.getString(1)));
    }
}
