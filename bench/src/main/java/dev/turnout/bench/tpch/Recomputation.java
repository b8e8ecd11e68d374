package dev.turnout.bench.tpch;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.Json;
import dev.turnout.core.view.ViewRow;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** TPC-H's queries, run once by plain Spark SQL. */
final class Recomputation {
    private Recomputation() {}

    /** By the name of each one's view. */
    static Map<String, Dataset<Row>> of(SparkSession spark, Map<Tpch.Table, Dataset<Row>> texts) {
        texts.forEach((table, rows) -> rows.selectExpr(table.columns().entrySet().stream()
                        .map(column -> "CAST(%1$s AS %2$s) AS %1$s".formatted(column.getKey(), column.getValue()))
                        .toArray(String[]::new))
                .localCheckpoint(false)
                .createOrReplaceTempView(table.name()));
        Map<String, Dataset<Row>> queries = new LinkedHashMap<>();
        Tpch.queries(Tpch.all()).forEach((name, text) -> {
            Dataset<Row> query = spark.sql(text);
            query.createOrReplaceTempView(name);
            queries.put(name, query);
        });
        return queries;
    }

    static StructType asTexts(Tpch.Table table) {
        return StructType.fromDDL(table.columns().keySet().stream()
                .map(column -> column + " STRING")
                .collect(joining(", ")));
    }

    static List<List<String>> rows(Dataset<Row> query) {
        return query.collectAsList().stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i) instanceof BigDecimal number
                                ? number.toPlainString()
                                : String.valueOf(row.get(i)))
                        .toList())
                .toList();
    }

    /** A view's rows, in the order of its query's own columns. Each query has one at most that nothing names. */
    static List<List<String>> served(List<ViewRow> rows, Dataset<Row> query) {
        String[] columns = query.columns();
        return rows.stream()
                .map(ViewRow::exactColumns)
                .map(row -> Stream.of(columns)
                        .map(column ->
                                row.path(column.matches("\\w+") ? column.toUpperCase(Locale.ROOT) : "KSQL_COL_0"))
                        .map(value -> value.isNull() ? "null" : Json.text(value))
                        .toList())
                .toList();
    }
}
