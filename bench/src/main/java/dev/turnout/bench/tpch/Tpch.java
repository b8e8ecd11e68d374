package dev.turnout.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.turnout.core.Json;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** TPC-H's tables, queries and answers, from Trino's jar. */
public final class Tpch {
    public static final int QUERIES = 22;

    /** What a query reads that is itself a view. */
    public static final String REVENUE = "revenue";

    private static final Map<String, List<String>> COMPOUND_KEYS =
            Map.of("lineitem", List.of("l_orderkey", "l_linenumber"), "partsupp", List.of("ps_partkey", "ps_suppkey"));

    /**
     * One of the eight tables.
     *
     * @param columns each one's type in SQL, by name */
    public record Table(String name, Map<String, String> columns, List<String> key) {
        /** Each value as text. */
        public Stream<Map<String, String>> rows(double scale) {
            List<String> names = List.copyOf(columns.keySet());
            return StreamSupport.stream(
                            TpchTable.getTable(name)
                                    .createGenerator(scale, 1, 1)
                                    .spliterator(),
                            false)
                    .map(entity -> {
                        String[] values = ((TpchEntity) entity).toLine().split("\\|", -1);
                        return IntStream.range(0, names.size())
                                .boxed()
                                .collect(Collectors.toMap(names::get, i -> values[i]));
                    });
        }

        public byte[] keyOf(Map<String, String> row) {
            return Json.write(new TreeMap<>(key.stream()
                            .collect(Collectors.toMap(column -> column, column -> requireNonNull(row.get(column))))))
                    .getBytes(UTF_8);
        }

        String declaration() {
            return "CREATE TABLE %s (%s) WITH (KAFKA_TOPIC='%s', FORMAT='JSON');\n"
                    .formatted(
                            name,
                            columns.entrySet().stream()
                                    .map(column -> column.getKey() + " " + column.getValue()
                                            + (key.contains(column.getKey()) ? " PRIMARY KEY" : ""))
                                    .collect(joining(", ")),
                            name);
        }
    }

    private Tpch() {}

    public static List<Table> tables() {
        return TpchTable.getTables().stream()
                .map(table -> {
                    Map<String, String> columns = new LinkedHashMap<>();
                    table.getColumns().forEach(column -> columns.put(column.getColumnName(), type(column)));
                    return new Table(
                            table.getTableName(),
                            columns,
                            COMPOUND_KEYS.getOrDefault(
                                    table.getTableName(),
                                    List.of(columns.keySet().iterator().next())));
                })
                .toList();
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(12, 2)";
            case VARCHAR -> "STRING";
        };
    }

    /** By the name of its view. Only Trino's {@code decimal '0.06'} is respelled, as {@code 0.06}. */
    public static Map<String, String> queries(Collection<Integer> numbers) {
        Map<String, String> queries = new LinkedHashMap<>();
        for (int number : numbers) {
            for (String statement : resource("q" + number + ".sql")
                    .replaceAll("(?m)^--.*", "")
                    .replaceAll("decimal '([\\d.]+)'", "$1")
                    .replaceFirst("[;\\s]*$", "")
                    .strip()
                    .split(";", -1)) {
                queries.put(
                        statement.startsWith("CREATE") ? REVENUE : "q" + number,
                        statement.replaceFirst("CREATE OR REPLACE VIEW \\w+ AS", ""));
            }
        }
        return queries;
    }

    public static List<Integer> all() {
        return IntStream.rangeClosed(1, QUERIES).boxed().toList();
    }

    /** Declares the tables, and defines the queries as views. */
    public static String script(Collection<Integer> numbers) {
        return tables().stream().map(Table::declaration).collect(joining())
                + queries(numbers).entrySet().stream()
                        .map(query -> "CREATE TABLE " + query.getKey() + " AS " + query.getValue() + ";\n")
                        .collect(joining());
    }

    /** Trino's answer at scale 0.01. */
    public static List<List<String>> answer(String query) {
        return resource(query + ".result")
                .lines()
                .skip(1)
                .filter(line -> !line.isBlank())
                .map(line -> List.of(line.split("\\|")))
                .toList();
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(TpchTable.class.getResourceAsStream("queries/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
