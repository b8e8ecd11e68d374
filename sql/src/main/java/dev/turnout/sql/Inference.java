package dev.turnout.sql;

import dev.turnout.api.UnreadableException;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Secret;
import dev.turnout.sql.format.Connect;
import dev.turnout.sql.format.SchemaRegistry;
import dev.turnout.sql.format.Schematic;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Findings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds the columns of a declaration that has none but its key: in the schema registry, or in the schema that Connect's JSON comes with. */
record Inference(Secret registry, Host host) {
    private static final int SAMPLE = 100;

    /** A side's type, and the format that goes with it. */
    private record Found(DataType type, String format) {}

    /** The same statement, if it lacks nothing. */
    SqlStatement.Create completed(SqlStatement.Create create) {
        SqlStatement.Head head = create.head();
        if (create.select() != null
                || create.columns().stream().anyMatch(column -> !column.key() && column.header() == null)) {
            return create;
        }
        Optional<Found> value = find(head, "VALUE");
        if (value.isEmpty() && create.columns().isEmpty()) {
            throw head.name()
                    .error(head.name().text() + " needs its columns, or AS SELECT: no schema of the topic "
                            + head.topic() + " is in " + (registry.isSet() ? "the registry or " : "")
                            + "its messages. DESCRIBE TOPIC suggests a declaration");
        }
        return value.map(found -> completed(create, found)).orElse(create);
    }

    private SqlStatement.Create completed(SqlStatement.Create create, Found value) {
        SqlStatement.Head head = create.head();
        Map<String, String> properties = new HashMap<>(Map.of("VALUE_FORMAT", value.format));
        List<SqlStatement.Column> columns = new ArrayList<>(create.columns());
        if (columns.stream().noneMatch(SqlStatement.Column::key)
                && head.property("KEY").isEmpty()) {
            find(head, "KEY").ifPresent(key -> {
                properties.put("KEY_FORMAT", key.format);
                fields(key.type, "ROWKEY")
                        .forEach(field -> columns.add(
                                new SqlStatement.Column(head.name().with(field.name()), field.dataType(), true, null)));
            });
        }
        DataType row = head.table() ? row(value.type, head.name()) : value.type;
        if (!(row instanceof StructType)) {
            properties.put("WRAP_SINGLE_VALUE", "false");
        }
        fields(row, "ROWVAL")
                .filter(field -> columns.stream()
                                .noneMatch(column -> column.path().text().equalsIgnoreCase(field.name()))
                        && !(head.table() && field.name().equals("__DELETED")))
                .toList()
                .forEach(field -> columns.add(
                        new SqlStatement.Column(head.name().with(field.name()), field.dataType(), false, null)));
        return create.with(columns, properties);
    }

    private static Stream<StructField> fields(DataType type, String otherwise) {
        return Stream.of((type instanceof StructType struct ? struct : new StructType().add(otherwise, type)).fields());
    }

    /** A table holds what is inside Debezium's envelope. */
    private static DataType row(DataType value, Fragment place) {
        if (!(value instanceof StructType struct && List.of(struct.fieldNames()).containsAll(List.of("OP", "AFTER")))) {
            return value;
        }
        DataType after = struct.apply("AFTER").dataType();
        if (!(after instanceof StructType)) {
            throw place.error("MongoDB's documents have no schema: DESCRIBE TOPIC suggests their columns");
        }
        return after;
    }

    /** @param side {@code KEY} or {@code VALUE} */
    private Optional<Found> find(SqlStatement.Head head, String side) {
        String format = head.property(side + "_FORMAT")
                .or(() -> head.property("FORMAT"))
                .map(named -> named.text().toUpperCase(Locale.ROOT))
                .orElse("");
        Optional<Found> registered = registry.isSet() && format.matches("|AVRO|PROTOBUF|JSON_SR")
                ? registered(head, side)
                : Optional.empty();
        return registered.or(() -> format.matches("|JSON") ? sampled(head.topic(), side) : Optional.empty());
    }

    private Optional<Found> registered(SqlStatement.Head head, String side) {
        SchemaRegistry client = SchemaRegistry.at(registry);
        Optional<Fragment> id = head.property(side + "_SCHEMA_ID")
                .or(() -> head.property("AVRO_SCHEMA_ID").filter(any -> side.equals("VALUE")));
        Optional<Findings.Schema> schema = id.isEmpty()
                ? client.latest(head.topic() + "-" + side.toLowerCase(Locale.ROOT))
                        .map(SchemaRegistry.Known::schema)
                : Optional.of(Optional.of(id.get().text())
                        .filter(text -> text.matches("\\d{1,9}"))
                        .flatMap(client::fetch)
                        .orElseThrow(() -> id.get()
                                .error("the schema registry has no schema "
                                        + id.get().text())));
        try {
            return schema.map(found ->
                    new Found(Schematic.of(found).type(), found.type().equals("JSON") ? "JSON_SR" : found.type()));
        } catch (UnreadableException e) {
            throw head.name().error("the topic " + head.topic() + ": " + e.reason());
        }
    }

    /** The newest message's, which has any column that was added midway. */
    private Optional<Found> sampled(String topic, String side) {
        return host.latest(topic, SAMPLE).stream()
                .sorted(Comparator.comparing(Envelope::arrival).reversed())
                .flatMap(message ->
                        Sampling.json(side.equals("KEY") ? message.key() : message.value())
                                .flatMap(Connect::typeIn)
                                .stream())
                .findFirst()
                .map(type -> new Found(type, "JSON"));
    }
}
