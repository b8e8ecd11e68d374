package dev.turnout.sql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.entity.Fact;
import dev.turnout.core.record.UnreadableException;
import dev.turnout.core.settings.Secret;
import dev.turnout.storage.control.Catalogue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A keyed topic read as a table: {@code _key}, and the fields of the value. */
final class UserTable implements Relation<Fact.TableRow> {
    static final String KEY = "_key";
    private static final long serialVersionUID = 1;

    private final Catalogue.Table table;
    private final StructType schema;
    private final Codec keys;
    private final Codec values;

    UserTable(Catalogue.Table table, Secret registry) {
        this.table = table;
        schema = struct(table.fields());
        keys = new Codec(table.keyFormat(), schema.apply(KEY).dataType(), table.name() + "-key", registry);
        values = new Codec(
                table.valueFormat(),
                new StructType(Stream.of(schema.fields())
                        .filter(field -> !field.name().equals(KEY))
                        .toArray(StructField[]::new)),
                table.name() + "-value",
                registry);
    }

    /** Dotted paths become nested structs. */
    private static StructType struct(List<Catalogue.Field> fields) {
        Map<String, List<Catalogue.Field>> byHead = new LinkedHashMap<>();
        for (Catalogue.Field field : fields) {
            String[] path = field.path().split("\\.", 2);
            byHead.computeIfAbsent(path[0], head -> new ArrayList<>())
                    .add(new Catalogue.Field(path.length == 1 ? "" : path[1], field.type()));
        }
        return new StructType(byHead.entrySet().stream()
                .map(head -> DataTypes.createStructField(
                        head.getKey(),
                        head.getValue().get(0).path().isEmpty()
                                ? Values.TYPES.get(head.getValue().get(0).type())
                                : struct(head.getValue()),
                        true))
                .toArray(StructField[]::new));
    }

    Catalogue.Table definition() {
        return table;
    }

    Codec keys() {
        return keys;
    }

    Codec values() {
        return values;
    }

    @Override
    public Class<Fact.TableRow> input() {
        return Fact.TableRow.class;
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable InternalRow row(Fact.TableRow fact) {
        return fact.table().equals(table.name()) ? row(record(fact.key(), fact.value())) : null;
    }

    InternalRow row(ObjectNode record) {
        return (InternalRow) requireNonNull(Values.fromJson(record, schema, ""));
    }

    /** The declared fields, in their declared types. A null value gives the key alone. */
    ObjectNode record(byte @Nullable [] key, byte @Nullable [] value) {
        if (key == null) {
            throw new UnreadableException("a record of a table needs a key");
        }
        ObjectNode record = Json.MAPPER.createObjectNode().set(KEY, keys.decode(key, KEY));
        return value != null && values.decode(value, "") instanceof ObjectNode fields ? record.setAll(fields) : record;
    }
}
