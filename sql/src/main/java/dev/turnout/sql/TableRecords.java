package dev.turnout.sql;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.LatestValue;
import dev.turnout.core.record.Outgoing;
import dev.turnout.sql.format.Typed;
import dev.turnout.sql.lower.Constants;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.SqlStatement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/** The statements that write and read the topic of a declared stream or table. */
record TableRecords(Declared table, Host host) {
    private static final String ROWTIME = "ROWTIME";

    private record Current(Envelope record, Declared.Change change) {}

    /** Checks every value, and gives the messages for when they are due: making them may register a schema. */
    Supplier<List<Outgoing>> messages(SqlStatement.InsertValues statement) {
        Map<String, DataType> types = paths();
        List<String> paths = statement.columns().isEmpty()
                ? List.copyOf(types.keySet())
                : statement.columns().stream()
                        .map(column -> Stream.concat(types.keySet().stream(), Stream.of(ROWTIME))
                                .filter(column.text().replaceFirst("(?i)^_value\\.", "")::equalsIgnoreCase)
                                .findFirst()
                                .orElseThrow(() -> column.error(table.name() + " has no field " + column.text())))
                        .toList();
        if (Set.copyOf(paths).size() < paths.size()) {
            throw statement.table().error("an INSERT names each field once");
        }
        List<Supplier<Outgoing>> messages = statement.rows().stream()
                .map(values -> message(values, paths, types))
                .toList();
        return () -> messages.stream().map(Supplier::get).toList();
    }

    private Supplier<Outgoing> message(List<Fragment> values, List<String> paths, Map<String, DataType> types) {
        if (values.size() != paths.size()) {
            throw values.get(0).error(values.size() + " values for " + paths.size() + " fields");
        }
        ObjectNode row = Json.MAPPER.createObjectNode();
        for (int i = 0; i < paths.size(); i++) {
            JsonPointer pointer = pointer(paths.get(i));
            DataType type = types.getOrDefault(paths.get(i), DataTypes.LongType);
            try {
                row.withObject(pointer.head())
                        .set(
                                pointer.last().getMatchingProperty(),
                                Typed.toJson(
                                        Typed.fromJson(
                                                new JsonTree(new Constants(table).value(values.get(i)), paths.get(i)),
                                                type,
                                                table.options().unit()),
                                        type,
                                        table.value().format().epochs()
                                                && table.options().unit() == TimeUnit.MILLISECONDS));
            } catch (UnreadableException e) {
                throw values.get(i).error(e.reason());
            }
        }
        if (table.table() && Stream.of(table.key().columns().fieldNames()).noneMatch(row::hasNonNull)) {
            throw values.get(0).error("an INSERT into a table needs the key");
        }
        JsonNode time = types.containsKey(ROWTIME) ? null : row.remove(ROWTIME);
        if (time != null && time.asLong() < 0) {
            throw values.get(0).error("ROWTIME must be 0 or more");
        }
        return () -> {
            try {
                return table.message(row, time == null || time.isNull() ? null : (Long) time.asLong());
            } catch (UnreadableException e) {
                throw values.get(0).error(e.reason());
            }
        };
    }

    /** A null value goes to every partition that a key has been in, or an older value in one of them could win. */
    int delete(Expression condition) {
        List<LatestValue<Current>> doomed = current().stream()
                .filter(row -> row.get().change.row().passes(condition))
                .toList();
        host.send(doomed.stream()
                .flatMap(row -> row.versions().stream())
                .map(LatestValue.Version::value)
                .map(last -> new Outgoing(
                        table.topic(),
                        last.record.partition(),
                        null,
                        last.record.key() != null
                                ? last.record.key()
                                : table.key().encode(json(last)),
                        null))
                .toList());
        return doomed.size();
    }

    List<ObjectNode> select() {
        return current().stream()
                .map(LatestValue::get)
                .map(this::json)
                .map(row -> {
                    ObjectNode flat = Json.MAPPER.createObjectNode();
                    paths().keySet()
                            .forEach(path -> flat.set(
                                    path, row.at(pointer(path)).isMissingNode() ? null : row.at(pointer(path))));
                    return flat;
                })
                .toList();
    }

    private JsonNode json(Current current) {
        return Typed.toJson(new GenericInternalRow(current.change.row().values()), table.columns());
    }

    /** Each field's type. Lenses' dialect names the fields of a struct with dots. */
    Map<String, DataType> paths() {
        Map<String, DataType> paths = new LinkedHashMap<>();
        addPaths(table.columns(), "", paths);
        return paths;
    }

    private void addPaths(StructType struct, String prefix, Map<String, DataType> paths) {
        for (StructField field : struct.fields()) {
            if (table.dialect() == Dialect.LENSES && field.dataType() instanceof StructType inner) {
                addPaths(inner, prefix + field.name() + ".", paths);
            } else {
                paths.put(prefix + field.name(), field.dataType());
            }
        }
    }

    private List<LatestValue<Current>> current() {
        Map<String, LatestValue<Current>> latest = new TreeMap<>();
        host.read(table.topic(), record -> {
            try {
                table.read(record)
                        .forEach(change -> latest.merge(
                                change.row().id(),
                                LatestValue.of(record.epoch(), record.arrival(), new Current(record, change)),
                                LatestValue::merge));
            } catch (UnreadableException e) {
                LoggerFactory.getLogger(TableRecords.class).info("{} is a reject: {}", record.position(), e.reason());
            }
        });
        return latest.values().stream()
                .filter(row -> !row.get().change.deletes())
                .toList();
    }

    private JsonPointer pointer(String path) {
        return table.dialect() == Dialect.LENSES
                ? JsonPointer.compile("/" + path.replace('.', '/'))
                : JsonPointer.empty().appendProperty(path);
    }
}
