package dev.turnout.storage.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A public table with {@code PRIMARY KEY (scope, rank)}. A scope's list changes all at once or not at all. */
public record RankTable(Cassandra cassandra, String name, Map<String, String> types) {
    /** What Cassandra counts for a cell or an item of a list, beyond its JSON. */
    private static final int BYTES_PER_VALUE = 16;

    public RankTable(Cassandra cassandra, String name) {
        this(cassandra, name, Map.of());
    }

    public RankTable(Cassandra cassandra, ViewShape view) {
        this(cassandra, view.topTable(), view.types());
    }

    /** Cassandra would read a decimal through a double unless it is quoted, and takes nested values as text. */
    private String insertable(ViewRow row) {
        if (!types.containsValue("decimal") && !types.containsValue(ViewShape.NESTED)) {
            return row.json();
        }
        ObjectNode columns = row.exactColumns();
        types.forEach((column, type) -> {
            if ((type.equals("decimal") || type.equals(ViewShape.NESTED)) && columns.hasNonNull(column)) {
                columns.put(column, Json.plainly(columns.path(column)));
            }
        });
        return Json.plainly(columns);
    }

    /** Writes the given ranks, counted from 0, or with null all of them. The one past the end stands for all further ones. */
    public void write(Writes writes, String scope, @Nullable BitSet ranks, List<ViewRow> after, long timestamp) {
        BoundStatement insert =
                cassandra.prepare("INSERT INTO " + table() + " JSON ?").bind().setRoutingKey(Cassandra.text(scope));
        String prefix = "{\"scope\":" + Json.write(scope) + ",\"rank\":";
        List<BoundStatement> statements = new ArrayList<>();
        int values = 0;
        for (int i = 0; i < after.size(); i++) {
            if (ranks == null || ranks.get(i)) {
                values += (int)
                        after.get(i).json().chars().filter(each -> each == ',').count();
                statements.add(insert.setBytesUnsafe(
                        0,
                        Cassandra.text(prefix + (i + 1) + ","
                                + insertable(after.get(i)).substring(1))));
            }
        }
        if (ranks == null || ranks.get(after.size())) {
            statements.add(cassandra
                    .prepare("DELETE FROM " + table() + " WHERE scope = ? AND rank > ?")
                    .bind(scope, after.size()));
        }
        writes.send(statements, BYTES_PER_VALUE * values, timestamp);
    }

    /** Deletes all that was written up to a timestamp. */
    public void clear(Writes writes, long timestamp) {
        eachScope(scope -> write(writes, scope, null, List.of(), timestamp));
    }

    public void eachScope(Consumer<String> out) {
        cassandra
                .execute("SELECT DISTINCT scope FROM " + table())
                .forEach(row -> out.accept(requireNonNull(row.getString(0))));
    }

    /** A scope's rows as JSON objects, rank 1 first. */
    public List<ObjectNode> read(String scope) {
        List<ObjectNode> rows = new ArrayList<>();
        for (Row row : cassandra.execute("SELECT JSON * FROM " + table() + " WHERE scope = ?", scope)) {
            rows.add(Json.object(requireNonNull(row.getString(0))).remove(List.of("scope", "rank")));
        }
        return rows;
    }

    private String table() {
        return "turnout." + name;
    }
}
