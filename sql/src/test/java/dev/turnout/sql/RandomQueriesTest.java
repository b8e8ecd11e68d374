package dev.turnout.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.turnout.core.Json;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random queries over random changes. After every micro-batch, each view must equal its query as DuckDB runs it, which
 * shares no code with Turnout or Spark. {@code -Dseeds=1000 -Dseeds.from=100} runs other seeds.
 */
class RandomQueriesTest {
    private static final String DECLARED = """
            CREATE STREAM s (k INT, n BIGINT, d DECIMAL(8, 2), w STRING) WITH (KAFKA_TOPIC='s');
            CREATE TABLE a (k INT PRIMARY KEY, n BIGINT, d DECIMAL(8, 2), w STRING) WITH (KAFKA_TOPIC='a', FORMAT='JSON');
            CREATE TABLE b (id INT PRIMARY KEY, k INT, n BIGINT, d DECIMAL(8, 2), w STRING) WITH (KAFKA_TOPIC='b', FORMAT='JSON');
            """;
    private static final List<String> COLUMNS = List.of("K", "N", "D", "W");

    private Random random;
    private int messages;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 40)).map(seed -> seed + Long.getLong("seeds.from", 0));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyViewEqualsItsSelect(long seed) throws SQLException {
        random = new Random(new SplittableRandom(seed).nextLong());
        try (Connection oracle = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = oracle.createStatement()) {
            sql.execute("SET threads = 1; PRAGMA disable_optimizer");
            for (String table : List.of("s", "a", "b")) {
                sql.execute("CREATE TABLE " + table + " (id INT, k INT, n BIGINT, d DECIMAL(8, 2), w STRING)");
            }
            Map<String, String> views = new LinkedHashMap<>();
            for (int i = 0; i < 4; i++) {
                // The last reads the first two, which are shallow.
                views.put(
                        "V" + i,
                        new QueryMaker(random, i < 3 ? List.of("s", "a", "b") : List.of("v0", "v1", "a"))
                                .query(i == 2 ? 2 : i % 2));
                sql.execute("CREATE VIEW v" + i + " AS " + views.get("V" + i));
            }
            String script = DECLARED
                    + views.entrySet().stream()
                            .map(view -> "CREATE TABLE " + view.getKey() + " AS " + view.getValue() + ";\n")
                            .collect(joining());
            InMemory engine = new InMemory();
            assertThatCode(() -> engine.run(script)).as(script).doesNotThrowAnyException();
            for (int step = 0; step < 9; step++) {
                List<Outgoing> changes = new ArrayList<>();
                for (int left = step == 0 ? 0 : 1 + random.nextInt(7); left > 0; left--) {
                    changes.add(change(oracle));
                }
                engine.send(changes);
                for (String view : views.keySet()) {
                    assertThat(counted(served(engine, view)))
                            .as("seed %d, step %d, %s of%n%s", seed, step, view, script)
                            .isEqualTo(counted(expected(sql, view)));
                }
                if (step < 5 && random.nextInt(4) == 0) {
                    engine.layers().batch(Duration.ofDays(1));
                }
            }
            Map<Cell, ViewRow> streamed = Map.copyOf(engine.layers().served());
            engine.layers().batch(Duration.ofDays(1));
            assertThat(engine.layers().served()).as(script).isEqualTo(streamed);
        }
    }

    /** Makes one in the oracle, and gives its message. */
    private Outgoing change(Connection oracle) throws SQLException {
        String topic = pick("s", "a", "b", "a", "b");
        int id = topic.equals("s") ? messages++ : random.nextInt(topic.equals("a") ? 4 : 7);
        List<Object> row = Arrays.asList(
                topic.equals("a") ? (Integer) id : pick(null, 0, 1, 1, 2, 3),
                pick(null, 0L, 1L, 1L, 2L, Long.MAX_VALUE, Long.MIN_VALUE),
                pick(null, new BigDecimal("0.10"), new BigDecimal("19.99"), new BigDecimal("-5.00")),
                pick(null, "", "a", "a", "\1", "\uFFFD", "😀"));
        boolean deletes = !topic.equals("s") && random.nextInt(4) == 0;
        try (Statement delete = oracle.createStatement();
                PreparedStatement insert =
                        oracle.prepareStatement("INSERT INTO " + topic + " VALUES (" + id + ", ?, ?, ?, ?)")) {
            delete.execute("DELETE FROM " + topic + " WHERE id = " + id);
            Map<String, Object> value = new HashMap<>();
            for (int i = 0; i < row.size(); i++) {
                insert.setObject(i + 1, row.get(i));
                value.put(COLUMNS.get(i), row.get(i));
            }
            if (!deletes) {
                insert.execute();
            }
            return InMemory.message(topic, topic.equals("s") ? null : id, deletes ? null : Json.write(value));
        }
    }

    private static Map<String, Long> counted(List<List<String>> rows) {
        return rows.stream().collect(Collectors.groupingBy(String::valueOf, TreeMap::new, Collectors.counting()));
    }

    /** A view may have gained key columns, which the query does not select. */
    private static List<List<String>> served(InMemory engine, String view) {
        return engine.layers().rows(view, "world").stream()
                .map(ViewRow::exactColumns)
                .map(row -> COLUMNS.stream()
                        .map(column -> row.get(column))
                        .map(value -> value.isNull() ? null : Json.text(value))
                        .toList())
                .toList();
    }

    private static List<List<String>> expected(Statement sql, String view) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (ResultSet result = sql.executeQuery("SELECT k, n, d, w FROM " + view)) {
            while (result.next()) {
                rows.add(Arrays.asList(
                        result.getString(1), result.getString(2), result.getString(3), result.getString(4)));
            }
        }
        return rows;
    }
}
