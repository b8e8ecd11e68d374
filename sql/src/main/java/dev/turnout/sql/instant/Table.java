package dev.turnout.sql.instant;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.format.Typed;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What an instant query reads.
 *
 * @param shape null if its rows are given
 */
public record Table(
        String name, StructType schema, @Nullable ViewShape shape, List<@Nullable Object[]> given)
        implements Read.Input {
    /** A measure tells apart decimals of so many digits. */
    private static final int ORDERED_DIGITS = 18;

    /** A view's rows in {@code world}. */
    public static Table of(ViewShape view) {
        Map<String, String> exact =
                view.typing() == null ? Map.of() : view.typing().sqlTypes();
        return new Table(
                view.name(),
                new StructType(view.allColumns().stream()
                        .map(column -> DataTypes.createStructField(
                                column,
                                exact.containsKey(column)
                                        ? DataType.fromJson(exact.get(column))
                                        : plainType(view.types().getOrDefault(column, "text")),
                                true))
                        .toArray(StructField[]::new)),
                view,
                List.of());
    }

    private static DataType plainType(String cql) {
        return switch (cql) {
            case "text", ViewShape.NESTED -> DataTypes.StringType;
            case "int" -> DataTypes.IntegerType;
            case "bigint" -> DataTypes.LongType;
            case "double" -> DataTypes.DoubleType;
            case "boolean" -> DataTypes.BooleanType;
            case "decimal" -> DataTypes.createDecimalType(38, 10);
            default -> DataTypes.createArrayType(DataTypes.StringType);
        };
    }

    /**
     * What a SQL view's shape keeps of its columns.
     *
     * @param descending the column by which rows are served, greatest first; else -1
     */
    public static ViewShape.Typing typing(StructType columns, int descending) {
        return new ViewShape.Typing(
                Stream.of(columns.fields())
                        .filter(field -> !field.dataType()
                                .equals(plainType(
                                        Typed.cqlType(field.dataType()).orElseThrow())))
                        .collect(Collectors.toMap(
                                StructField::name, field -> field.dataType().json())),
                descending < 0 ? "" : columns.fieldNames()[descending] + " DESC");
    }

    /** Whether the served order of some rows is surely that of their values in a column, greatest first. */
    boolean isOrderedBy(int column, List<@Nullable Object[]> rows) {
        return shape != null
                && shape.typing() != null
                && shape.typing().order().equals(schema.fieldNames()[column] + " DESC")
                && rows.stream()
                        .noneMatch(row -> row[column] instanceof Decimal number
                                && number.toJavaBigDecimal().precision() > ORDERED_DIGITS);
    }

    /** A served row, with null for each column that is not wanted. */
    @Nullable
    Object[] decode(ViewRow row, IntPredicate wanted) {
        ObjectNode json = row.exactColumns();
        StructField[] fields = schema.fields();
        @Nullable Object[] values = new Object[fields.length];
        for (int i = 0; i < fields.length; i++) {
            values[i] = wanted.test(i)
                    ? Typed.fromJson(new JsonTree(json.path(fields[i].name()), fields[i].name()), fields[i].dataType())
                    : null;
        }
        return values;
    }

    @Override
    public int visible() {
        return schema.size();
    }

    @Override
    public List<Integer> keys() {
        return List.of();
    }

    @Override
    public Kind kind() {
        return Kind.LIST;
    }
}
