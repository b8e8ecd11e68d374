package dev.turnout.sql.expression;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A struct is cast by the names of its fields, as in ksqlDB. Spark goes by their positions, so they are put in order first. */
final class Structs {
    private Structs() {}

    static Expression byName(Expression value, DataType target) {
        DataType from = value.dataType();
        DataType ordered = ordered(from, target);
        return ordered.equals(from)
                ? value
                : new Computed("fields by name", ordered, List.of(value), values -> reorder(values[0], from, ordered));
    }

    /** Two structs that share no name go by position. A field that only the target has is NULL. */
    private static DataType ordered(DataType from, DataType target) {
        if (from instanceof ArrayType list && target instanceof ArrayType wanted) {
            return new ArrayType(ordered(list.elementType(), wanted.elementType()), list.containsNull());
        }
        if (from instanceof MapType map && target instanceof MapType wanted) {
            return new MapType(map.keyType(), ordered(map.valueType(), wanted.valueType()), map.valueContainsNull());
        }
        if (!(from instanceof StructType struct && target instanceof StructType wanted)
                || Stream.of(wanted.fieldNames()).allMatch(name -> indexOf(struct, name) < 0)) {
            return from;
        }
        return new StructType(Stream.of(wanted.fields())
                .map(field -> {
                    int at = indexOf(struct, field.name());
                    return DataTypes.createStructField(
                            field.name(),
                            at < 0 ? field.dataType() : ordered(struct.fields()[at].dataType(), field.dataType()),
                            true);
                })
                .toArray(StructField[]::new));
    }

    private static @Nullable Object reorder(@Nullable Object value, DataType from, DataType to) {
        if (value == null || from.equals(to)) {
            return value;
        }
        if (from instanceof ArrayType list) {
            return items((ArrayData) value, list.elementType(), ((ArrayType) to).elementType());
        }
        if (from instanceof MapType map) {
            return new ArrayBasedMapData(
                    ((MapData) value).keyArray(),
                    items(((MapData) value).valueArray(), map.valueType(), ((MapType) to).valueType()));
        }
        StructType struct = (StructType) from;
        InternalRow row = (InternalRow) value;
        return new GenericInternalRow(Stream.of(((StructType) to).fields())
                .map(field -> {
                    int at = indexOf(struct, field.name());
                    return at < 0 || row.isNullAt(at)
                            ? null
                            : reorder(
                                    row.get(at, struct.fields()[at].dataType()),
                                    struct.fields()[at].dataType(),
                                    field.dataType());
                })
                .toArray());
    }

    private static ArrayData items(ArrayData items, DataType from, DataType to) {
        return new GenericArrayData(Stream.of(items.toObjectArray(from))
                .map(item -> reorder(item, from, to))
                .toArray());
    }

    private static int indexOf(StructType struct, String name) {
        return IntStream.range(0, struct.size())
                .filter(i -> struct.fieldNames()[i].equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }
}
