package dev.turnout.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.settings.Secret;
import dev.turnout.sql.format.Connect;
import dev.turnout.sql.lower.Captured;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.SqlStatement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code DESCRIBE TOPIC}: a declaration to start from, with the fields that a topic's last messages have. */
record Sampling(Secret registry, Host host) {
    private static final int SAMPLE = 1000;

    /** An object with more names than this is taken for a map. */
    private static final int MOST_FIELDS = 200;

    static Optional<JsonNode> json(byte @Nullable [] bytes) {
        try {
            return Optional.of(JsonTree.parse(bytes));
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    String declaration(Fragment topic) {
        List<Envelope> messages = host.latest(topic.text(), SAMPLE);
        List<Captured> changes = messages.stream()
                .flatMap(message ->
                        json(message.value()).filter(JsonNode::isObject).flatMap(Sampling::captured).stream())
                .toList();
        boolean table = changes.stream().anyMatch(change -> change.tool() != Captured.Tool.NONE)
                || messages.stream().anyMatch(message -> message.value() == null);
        Fragment name = topic.with(topic.text()
                .replaceFirst(".*\\.(?=.)", "")
                .replaceAll("\\W", "_")
                .toUpperCase(Locale.ROOT));
        SqlStatement.Create bare = new SqlStatement.Create(
                new SqlStatement.Head(name, table, false, false, Map.of("KAFKA_TOPIC", topic), ""), List.of(), null);
        try {
            return new Inference(registry, host).completed(bare).head().text() + ";";
        } catch (TurnoutException noSchema) {
            List<JsonNode> rows = changes.stream()
                    .flatMap(change -> change.rows().stream())
                    .map(Captured.Row::fields)
                    .toList();
            if (!(typeOf(rows) instanceof StructType fields)) {
                throw topic.error("none of the last " + messages.size() + " messages of " + topic.text()
                        + " is a JSON object, and the topic has no schema");
            }
            DataType key = typeOf(messages.stream()
                    .flatMap(message -> json(message.key()).map(Connect::payload).stream())
                    .toList());
            List<String> named = messages.stream()
                    .flatMap(message -> json(message.value()).stream())
                    .flatMap(
                            value -> Stream.of("pkNames", "primary_key_columns").map(value::path))
                    .flatMap(names -> StreamSupport.stream(names.spliterator(), false))
                    .map(each -> each.asText().toUpperCase(Locale.ROOT))
                    .toList();
            Set<String> keys = new HashSet<>(key instanceof StructType struct ? List.of(struct.fieldNames()) : named);
            List<SqlStatement.Column> columns = new ArrayList<>(Stream.of(fields.fields())
                    .map(field -> new SqlStatement.Column(
                            topic.with(field.name()), field.dataType(), keys.remove(field.name()), null))
                    .toList());
            if (key instanceof StructType struct && !keys.contains("DATABASE")) {
                Stream.of(struct.fields())
                        .filter(field -> keys.contains(field.name()))
                        .forEach(field -> columns.add(
                                0, new SqlStatement.Column(topic.with(field.name()), field.dataType(), true, null)));
            }
            return bare.with(
                                    columns,
                                    Map.of(
                                            columns.stream().anyMatch(SqlStatement.Column::key)
                                                    ? "FORMAT"
                                                    : "VALUE_FORMAT",
                                            "JSON"))
                            .head()
                            .text()
                    + ";";
        }
    }

    private static Optional<Captured> captured(JsonNode value) {
        try {
            return Optional.of(Captured.of(Connect.payload(value), column -> false));
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    /** One that holds all of these values. Text holds anything. */
    private static DataType typeOf(List<JsonNode> given) {
        List<JsonNode> values = given.stream().filter(value -> !value.isNull()).toList();
        Predicate<Predicate<JsonNode>> all =
                test -> !values.isEmpty() && values.stream().allMatch(test);
        if (all.test(JsonNode::isObject)) {
            Map<String, List<JsonNode>> fields = new LinkedHashMap<>();
            values.forEach(value -> value.properties().forEach(field -> fields.computeIfAbsent(
                            field.getKey().toUpperCase(Locale.ROOT), name -> new ArrayList<>())
                    .add(field.getValue())));
            return fields.isEmpty() || fields.size() > MOST_FIELDS
                    ? DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType)
                    : Connect.struct(fields.entrySet().stream()
                            .map(field -> Map.entry(field.getKey(), typeOf(field.getValue()))));
        }
        if (all.test(JsonNode::isArray)) {
            return DataTypes.createArrayType(typeOf(values.stream()
                    .flatMap(list -> StreamSupport.stream(list.spliterator(), false))
                    .toList()));
        }
        if (all.test(JsonNode::isNumber)) {
            return !all.test(JsonNode::isIntegralNumber)
                    ? DataTypes.DoubleType
                    : all.test(JsonNode::canConvertToLong) ? DataTypes.LongType : DataTypes.createDecimalType(38, 0);
        }
        return all.test(JsonNode::isBoolean)
                ? DataTypes.BooleanType
                : all.test(value -> value.asText().matches("\\d{4}-\\d\\d-\\d\\d"))
                        ? DataTypes.DateType
                        : all.test(value -> value.asText()
                                        .matches("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d[\\d:.]*(Z|[-+][\\d:]+)?"))
                                ? DataTypes.TimestampType
                                : DataTypes.StringType;
    }
}
