package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.view.ViewRow;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Streams a table's history through a view, and compares it with Spark's own batch SQL over the latest rows. */
class SqlViewTest {
    private static final String TABLE =
            "CREATE TABLE t(_key int, n int, x double, s string, p.town string) FORMAT (json, json);";
    private static final List<String> AGGREGATES = List.of(
            "COUNT(*)",
            "COUNT(x)",
            "SUM(n)",
            "SUM(x)",
            "AVG(n)",
            "AVG(x * 2)",
            "MIN(s)",
            "MAX(x)",
            "MIN(n + _key)",
            "COUNT(DISTINCT s)",
            "COUNT(DISTINCT n, s)",
            "SUM(n) / COUNT(*) + 1",
            "COALESCE(MAX(n), -1)",
            "SUM(CASE WHEN n > 1 THEN 1.5 END)",
            "NVL(MAX(UPPER(s)), 'none')");

    private static final SparkSession SPARK = Oracle.SPARK;

    private record Running(InMemory engine) {
        Running(String select) {
            this(new InMemory().run(TABLE + "\nINSERT INTO v SELECT TABLE " + select));
        }

        void put(int key, String value) {
            engine.put("t", key, value);
        }

        List<ObjectNode> rows() {
            return engine.layers().rows("v", "world").stream()
                    .map(ViewRow::columns)
                    .toList();
        }
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> cells(Stream<Object> values) {
        return values.map(value -> value instanceof Number number
                        ? String.format(Locale.ROOT, "%.9f", number.doubleValue() + 0.0)
                        : String.valueOf(value))
                .toList();
    }

    static LongStream seeds() {
        return LongStream.range(0, 15);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aViewEqualsSparksBatchSql(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        String groups = pick(random, List.of("p.town", "s", "n % 2", "p.town, n > 1", "lower(s), p.town", "x"));
        String select = "COUNT(n) AS a, " + AGGREGATES.get((int) seed % AGGREGATES.size()) + " AS b, "
                + pick(random, AGGREGATES) + " AS c";
        String rest = " FROM t"
                + pick(
                        random,
                        List.of(
                                "",
                                " WHERE n != 1 OR s != 'a'",
                                " WHERE x IS NULL OR x < 3",
                                " WHERE s LIKE 'a%' AND _key BETWEEN 2 AND 20"))
                + " GROUP BY " + groups + pick(random, List.of("", " HAVING a > 1", " HAVING MAX(_key) < 22"));
        Running running = new Running(select + rest);
        Map<Integer, String> latest = new HashMap<>();
        for (int i = 0; i < 200; i++) {
            ObjectNode value = Json.MAPPER
                    .createObjectNode()
                    .put("_key", random.nextInt(25))
                    .put("n", pick(random, Arrays.asList(null, 0, 1, 2, 7, -3)))
                    .put("x", pick(random, Arrays.asList(null, 0.5, 2.25, -1.0, 8.0, 8.0, Double.NaN)))
                    .put("s", pick(random, Arrays.asList(null, "", "a", "A", "a b", "\0")));
            value.putObject("p").put("town", pick(random, Arrays.asList(null, "Cluj", "Iași")));
            int key = value.path("_key").asInt();
            running.put(key, latest.compute(key, (same, old) -> random.nextInt(6) == 0 ? null : value.toString()));
        }
        SPARK.read()
                .schema("_key INT, n INT, x DOUBLE, s STRING, p STRUCT<town: STRING>")
                .json(SPARK.createDataset(List.copyOf(latest.values()), Encoders.STRING()))
                .createOrReplaceTempView("t");
        List<List<String>> expected = SPARK.sql("SELECT " + groups + ", " + select + rest).collectAsList().stream()
                .map(row -> cells(IntStream.range(0, row.size()).mapToObj(row::get)))
                .toList();
        assertThat(running.rows().stream()
                        .map(row -> cells(Json.MAPPER.convertValue(row, LinkedHashMap.class).values().stream())))
                .as(select + rest)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void longValuesMakeNoKeyOrRowThatCassandraWouldRefuse() {
        Running running = new Running(IntStream.range(0, 12)
                        .mapToObj(i -> "MAX(concat(s, " + i + ")) AS m" + i)
                        .collect(joining(", "))
                + " FROM t GROUP BY "
                + IntStream.range(0, 30).mapToObj(i -> "concat(" + i + ", s)").collect(joining(", ")));
        running.put(1, "{\"s\":\"" + "東".repeat(30_000) + "\"}");
        running.put(2, "{\"s\":\"" + "東".repeat(30_001) + "\"}");
        running.put(3, "{\"s\":\"" + "東".repeat(300_000) + "\"}");
        assertThat(running.engine.rows("_rejects")).singleElement().asString().contains("which Cassandra sets");

        assertThat(running.engine.layers().rows("v", "world"))
                .hasSize(2)
                .allMatch(row -> row.key().getBytes(UTF_8).length <= 7100);
        assertThat(running.rows()).allMatch(row -> row.toString().getBytes(UTF_8).length <= 8 << 20);
    }

    @Test
    void withdrawnValuesLeaveNoTrace() {
        Running running = new Running("SUM(x) AS total, MAX(x) AS most FROM t GROUP BY s");
        running.put(1, "{\"s\":\"g\",\"x\":0.1}");
        Stream.of("1e300", "\"NaN\"", "\"-Infinity\"", "0.7")
                .forEach(x -> running.put(2, "{\"s\":\"g\",\"x\":" + x + "}"));
        running.put(2, null);
        assertThat(running.rows()).containsExactly(Json.object("{\"s\":\"g\",\"total\":0.1,\"most\":0.1}"));
    }

    @Test
    void aSumDoesNotDriftOverManyWithdrawals() {
        Running running = new Running("SUM(x) AS total FROM t GROUP BY s");
        running.put(1, "{\"s\":\"g\",\"x\":0.1}");
        new Random(1).doubles(5000, 1e9, 1e12).forEach(x -> running.put(2, "{\"s\":\"g\",\"x\":" + x + "}"));
        running.put(2, null);
        assertThat(running.rows()).containsExactly(Json.object("{\"s\":\"g\",\"total\":0.1}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            MAX(reflect('java.lang.System', 'getenv', 'A')) FROM t GROUP BY s   | reflect is not allowed
            COUNT(*) FROM t GROUP BY java_method('java.lang.Math', 'abs', n)    | java_method is not allowed
            MAX(IDENTIFIER('reflect')('java.lang.Math', 'random')) FROM t GROUP BY s | IDENTIFIER
            COUNT(*) FROM t WHERE s IN (SELECT * FROM text.`/tmp/x`) GROUP BY s | no file
            COUNT(*) FROM t WHERE rand() < 0.5 GROUP BY s                       | rand is not allowed
            MAX(current_timestamp) AS a FROM t GROUP BY s                       | is not allowed
            SUM(missing) FROM t GROUP BY s                                      | missing
            n FROM t GROUP BY s                                                 | column 28
            SUM(n +) FROM t GROUP BY s                                          | Syntax error
            COUNT(*) FROM t WHERE n GROUP BY s                                  | expected a condition
            """)
    void anythingElseIsRefusedAtDefinition(String select, String cause) {
        assertThatThrownBy(() -> new Running(select))
                .isInstanceOf(TurnoutException.class)
                .hasMessageStartingWith("line 2, column ")
                .hasMessageContaining(cause);
    }
}
