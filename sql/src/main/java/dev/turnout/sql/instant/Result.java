package dev.turnout.sql.instant;

import java.util.List;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * What a query gave.
 *
 * @param rows in Spark's internal values
 * @param warnings why a value is NULL, or a view is stale
 */
public record Result(List<StructField> columns, List<@Nullable Object[]> rows, List<String> warnings) {
    public List<String> names() {
        return columns.stream().map(StructField::name).toList();
    }
}
