package dev.turnout.storage.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import dev.turnout.core.Digest;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.handover.Generation;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The public tables of the views that {@code schema.cql} does not define. A table's comment tells that it is one. */
public record PublicTables(Cassandra cassandra) {
    /** How that comment starts. */
    private static final String MARK = "turnout ";

    /** Makes those that a generation needs and that are missing. What serves is left alone. */
    public void create(Generation generation) {
        create(generation.publicViews());
    }

    public void create(List<ViewShape> views) {
        Set<String> existing = comments().keySet();
        wanted(views).forEach((table, columns) -> {
            if (!existing.contains(table)) {
                create(table, columns);
            }
        });
    }

    /**
     * Gives each table the columns of a generation that has begun to serve. Only a column that changes its type, or comes back, makes Cassandra start the table anew.
     * So does a table that has been tampered with since it was published, which may hide what is written to it.
     *
     * @param fence fails unless the caller may still act: after a pause, what it saw could be a successor's tables
     */
    public void conform(Generation generation, Runnable fence) {
        for (String table : changedSincePublication(generation)) {
            fence.run();
            cassandra.alter("DROP TABLE IF EXISTS turnout." + table);
        }
        conform(generation.publicViews(), generation, fence);
    }

    private void conform(List<ViewShape> views, Generation generation, Runnable fence) {
        create(views);
        Set<String> ours = names();
        wanted(views).forEach((table, columns) -> {
            Map<String, String> present = ours.contains(table) ? columnsOf(table) : columns;
            if (!present.equals(columns)) {
                fence.run();
                if (!altered(table, present, columns, generation.stamp(), fence)) {
                    fence.run();
                    cassandra.alter("DROP TABLE IF EXISTS turnout." + table);
                    create(table, columns);
                }
            }
        });
    }

    private boolean altered(
            String table, Map<String, String> present, Map<String, String> wanted, long stamp, Runnable fence) {
        Map<String, String> added = new TreeMap<>(wanted);
        added.entrySet().removeAll(present.entrySet());
        if (!Collections.disjoint(added.keySet(), droppedSince(table, stamp))) {
            return false;
        }
        List<String> dropped = present.keySet().stream()
                .filter(name -> !wanted.containsKey(name))
                .map(PublicTables::quoted)
                .toList();
        try {
            if (!added.isEmpty()) {
                cassandra.alter("ALTER TABLE turnout." + table + " ADD (" + definitions(added) + ")");
            }
            if (!dropped.isEmpty()) {
                fence.run();
                cassandra.alter("ALTER TABLE turnout." + table + " DROP (" + String.join(", ", dropped) + ")");
            }
            return true;
        } catch (InvalidQueryException hasOrHadAnotherType) {
            return false;
        }
    }

    /** Cassandra would hide what a generation of that stamp writes to such a column, since its timestamps lie before the drop. */
    private List<String> droppedSince(String table, long stamp) {
        return cassandra
                .execute(
                        "SELECT column_name, dropped_time FROM system_schema.dropped_columns WHERE keyspace_name = ? AND table_name = ?",
                        cassandra.settings().keyspace(),
                        table)
                .all()
                .stream()
                .filter(column -> requireNonNull(column.getInstant(1)).toEpochMilli() >= stamp / 1000)
                .map(column -> requireNonNull(column.getString(0)))
                .toList();
    }

    /** The id and the columns that each table had when a generation was published in it. */
    public record Published(long generation, Map<String, String> tables) {}

    /** Writes a generation's lists by {@code publication}, and notes which tables took them. */
    public void publish(Generation generation, Runnable publication) {
        Map<String, String> tables = fingerprints();
        tables.keySet().retainAll(wanted(generation).keySet());
        publication.run();
        notes().put(generation.slot().name(), new Published(generation.number(), tables));
    }

    /** Conforms the tables of the views that a published generation has just taken on, and notes them with the others. */
    public void extend(Generation generation, Runnable fence) {
        List<ViewShape> built = generation.lastAdded().views();
        conform(built, generation, fence);
        notes().get(generation.slot().name())
                .filter(note -> note.generation == generation.number())
                .ifPresent(note -> {
                    Map<String, String> tables = new TreeMap<>(note.tables);
                    tables.keySet().removeAll(wanted(built).keySet());
                    fingerprints().forEach(tables::putIfAbsent);
                    tables.keySet().retainAll(wanted(generation).keySet());
                    notes().put(generation.slot().name(), new Published(note.generation, tables));
                });
    }

    public Set<String> changedSincePublication(Generation generation) {
        Map<String, String> then = new TreeMap<>(notes().get(generation.slot().name())
                .filter(note -> note.generation == generation.number())
                .map(Published::tables)
                .orElse(Map.of()));
        if (!then.isEmpty()) {
            then.entrySet().removeAll(fingerprints().entrySet());
        }
        return then.keySet();
    }

    private Notes<Published> notes() {
        return new Notes<>(cassandra, "published", Published.class);
    }

    private Map<String, String> fingerprints() {
        Map<String, String> tables = new TreeMap<>();
        String keyspace = cassandra.settings().keyspace();
        cassandra
                .execute("SELECT table_name, id, comment FROM system_schema.tables WHERE keyspace_name = ?", keyspace)
                .forEach(table -> {
                    if (String.valueOf(table.getString(2)).startsWith(MARK)) {
                        tables.put(table.getString(0), String.valueOf(table.getUuid(1)));
                    }
                });
        cassandra
                .execute(
                        "SELECT table_name, column_name, type FROM system_schema.columns WHERE keyspace_name = ?",
                        keyspace)
                .forEach(column -> tables.computeIfPresent(
                        column.getString(0),
                        (table, before) -> Digest.hex(before + column.getString(1) + column.getString(2))));
        return tables;
    }

    public Set<String> names() {
        Map<String, String> comments = comments();
        comments.values().removeIf(comment -> !comment.startsWith(MARK));
        return comments.keySet();
    }

    private static Map<String, Map<String, String>> wanted(Generation generation) {
        return wanted(generation.publicViews());
    }

    private static Map<String, Map<String, String>> wanted(List<ViewShape> views) {
        Map<String, Map<String, String>> tables = new TreeMap<>();
        for (ViewShape view : views) {
            Map<String, String> columns = new TreeMap<>();
            view.types()
                    .forEach((name, type) ->
                            columns.put(name.toLowerCase(Locale.ROOT), type.equals(ViewShape.NESTED) ? "text" : type));
            tables.put(view.topTable(), columns);
            view.trend()
                    .ifPresent(trend -> tables.put(
                            trend.table(),
                            Map.of(
                                    view.keys().get(0),
                                    "text",
                                    "count",
                                    "bigint",
                                    "expected",
                                    "double",
                                    "score",
                                    "double",
                                    "series",
                                    "frozen<list<bigint>>")));
        }
        return tables;
    }

    private void create(String table, Map<String, String> columns) {
        cassandra.alter(
                "CREATE TABLE IF NOT EXISTS turnout.%s (scope text, rank int, %s, PRIMARY KEY (scope, rank)) WITH comment = '%sview' AND allow_auto_snapshot = false"
                        .formatted(table, definitions(columns), MARK));
    }

    private static String definitions(Map<String, String> columns) {
        return columns.entrySet().stream()
                .map(column -> quoted(column.getKey()) + " " + column.getValue())
                .collect(joining(", "));
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private Map<String, String> columnsOf(String table) {
        Map<String, String> columns = pairs(
                "SELECT column_name, type FROM system_schema.columns WHERE keyspace_name = ? AND table_name = ?",
                cassandra.settings().keyspace(),
                table);
        columns.keySet().removeAll(List.of("scope", "rank"));
        return columns;
    }

    private Map<String, String> comments() {
        return pairs(
                "SELECT table_name, comment FROM system_schema.tables WHERE keyspace_name = ?",
                cassandra.settings().keyspace());
    }

    private Map<String, String> pairs(String cql, Object... values) {
        Map<String, String> pairs = new HashMap<>();
        cassandra.execute(cql, values).forEach(row -> pairs.put(row.getString(0), row.getString(1)));
        return pairs;
    }
}
