package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The clauses of time, over messages that come in any order. After every micro-batch each view must equal plain SQL in DuckDB, and at
 * the end of some runs in Spark too, as must the same query when it is run once.
 */
class RandomTimeTest {
    private static final String COLUMNS = "seq INT, k INT, n INT, ts BIGINT";
    private static final String DECLARED = """
        CREATE STREAM s (%1$s) WITH (KAFKA_TOPIC='s', TIMESTAMP='ts');
        CREATE STREAM r (%1$s) WITH (KAFKA_TOPIC='r', TIMESTAMP='ts');
        CREATE TABLE p (k INT PRIMARY KEY, n INT) WITH (KAFKA_TOPIC='p', FORMAT='JSON');
        CREATE STREAM merged AS SELECT seq, n FROM s; INSERT INTO merged SELECT seq, -n AS n FROM r WHERE k = 1;
        CREATE STREAM kept AS SELECT s.seq, s.k AS k, s.n AS n, s.ts FROM s JOIN p ON s.k = p.k WHERE p.n > 0;
        """.formatted(COLUMNS);

    /** The plain meanings of the two views above. A row of {@code kept} comes and goes with its price. */
    private static final String PLAIN = """
        WITH versions AS (SELECT *, LEAD(ts) OVER (PARTITION BY k ORDER BY ts, seq) AS until FROM p),
        kept AS (SELECT s.* FROM s JOIN (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY seq DESC) AS age FROM p) q ON s.k = q.k WHERE age = 1 AND q.n > 0)
        """;

    private final Map<String, List<String>> views = new LinkedHashMap<>();
    private final Map<String, List<String>> sent =
            Map.of("s", new ArrayList<>(), "r", new ArrayList<>(), "p", new ArrayList<>());
    private Random random;

    /** Times are multiples of it, so that they tie, and lie within one node of a tier or across several. */
    private long unit;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 10)).map(seed -> seed + Long.getLong("seeds.from", 0));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Each selects the columns a, b and c. */
    private void define(String ours, String plain) {
        views.put("V" + views.size(), List.of(ours, plain));
    }

    private String span(long units) {
        return units * unit % 1000 == 0 ? units * unit / 1000 + " SECONDS" : units * unit + " MILLISECONDS";
    }

    private void defineJoins(String from) {
        int before = random.nextInt(6);
        int after = random.nextInt(6);
        String join = "SELECT l.seq AS a, r.seq AS b, %s AS c FROM " + from + " l " + pick("", "LEFT", "RIGHT", "FULL")
                + " JOIN r ";
        String within = "WITHIN (" + span(before) + ", " + span(after) + ") ON l.k = r.k";
        String between = "ON l.k = r.k AND r.ts BETWEEN l.ts - " + before * unit + " AND l.ts + " + after * unit;
        String more = pick("", " AND l.n <= r.n", " WHERE r.n IS NULL OR l.n > 0");
        define(join.formatted("r.n") + within + more, join.formatted("r.n") + between + more);
        String written = join.formatted("r.n")
                + pick(
                        between,
                        "ON ABS(l.ts - r.ts) < " + after * unit,
                        "ON l.k = r.k AND l.ts - r.ts BETWEEN " + unit + " AND " + 3 * unit);
        define(written, written);
        define(
                join.formatted("t.seq") + within + " LEFT JOIN s t WITHIN " + span(2) + " ON t.n = r.n",
                join.formatted("t.seq") + between
                        + " LEFT JOIN s t ON t.n = r.n AND ABS(t.ts - GREATEST(l.ts, r.ts)) <= " + 2 * unit);
        String priced = "SELECT l.seq AS a, q.k AS b, q.n AS c FROM " + from + " l " + pick("", "LEFT") + " JOIN ";
        String tested = pick("", " AND q.n > 0", " WHERE q.n > 1", " AND q.n != l.n");
        define(
                priced + "p FOR SYSTEM_TIME AS OF l.ROWTIME q ON l.k = q.k" + tested,
                priced
                        + "versions q ON l.k = q.k AND q.n IS NOT NULL AND l.ts >= q.ts AND (until IS NULL OR l.ts < until)"
                        + tested);
    }

    private void defineOrders(String from) {
        int gap = 1 + random.nextInt(5);
        String sessions =
                "SELECT MIN(ts) AS a, MAX(ts) AS b, SUM(n) AS c FROM (SELECT *, SUM(opens) OVER (PARTITION BY k ORDER BY ts) AS number FROM "
                        + "(SELECT *, CASE WHEN ts - LAG(ts) OVER (PARTITION BY k ORDER BY ts) <= " + gap * unit
                        + " THEN 0 ELSE 1 END AS opens FROM " + from + ") o) numbered GROUP BY k, number";
        define(
                "SELECT WINDOWSTART + 0 AS a, WINDOWEND + 0 AS b, SUM(n) AS c FROM " + from + " WINDOW SESSION ("
                        + span(gap) + ") GROUP BY k",
                sessions);
        String order = pick("PARTITION BY k ", "") + "ORDER BY %1$s" + pick("", " DESC");
        String running = "SELECT seq AS a, " + pick("SUM(n)", "COUNT(n)", "MIN(n)", "MAX(n)") + " OVER (" + order
                + ") AS b, " + pick("LAST_VALUE(n)", "FIRST_VALUE(n)", "SUM(n)", "ROW_NUMBER()") + " OVER (" + order
                + ", seq ROWS UNBOUNDED PRECEDING) AS c FROM " + from;
        define(running.formatted("ROWTIME"), running.formatted("ts"));
        define(
                "SELECT k AS a, ARRAY_JOIN(COLLECT_LIST(seq)) AS b, ARRAY_JOIN(LATEST_BY_OFFSET(seq, 2)) AS c FROM "
                        + from + " GROUP BY k",
                "SELECT k AS a, LISTED(seq) AS b, LISTED(CASE WHEN age <= 2 THEN seq END) AS c FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY seq DESC) AS age FROM "
                        + from + ") aged GROUP BY k");
        define(
                "SELECT seq AS a, n AS b, ROWTIME AS c FROM merged",
                "SELECT seq AS a, n AS b, ts AS c FROM s UNION ALL SELECT seq, -n, ts FROM r WHERE k = 1");
        views.put(
                "_final_SESSIONS",
                List.of(
                        "SELECT WINDOWSTART + 0 AS a, WINDOWEND + 0 AS b, SUM(n) AS c FROM s WINDOW SESSION ("
                                + span(gap) + ") GROUP BY k EMIT FINAL",
                        sessions.replace(from + ") o", "s) o") + " HAVING MAX(ts) + " + gap * unit
                                + " < (SELECT MAX(ts) FROM s)"));
        views.put(
                "_final_WINDOWS",
                List.of(
                        "SELECT k AS a, WINDOWEND + 0 AS b, SUM(n) AS c FROM s WINDOW TUMBLING (SIZE " + span(4)
                                + ", GRACE PERIOD " + span(gap) + ") GROUP BY k EMIT FINAL",
                        "SELECT k AS a, b, SUM(n) AS c FROM (SELECT *, ts - ts % " + 4 * unit + " + " + 4 * unit
                                + " AS b FROM s) w WHERE b + " + gap * unit
                                + " <= (SELECT MAX(ts) FROM s) GROUP BY k, b"));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyViewEqualsItsSelect(long seed) throws SQLException {
        random = new Random(new SplittableRandom(seed).nextLong());
        unit = List.of(1L, 3000L, 200_000L, 40_000_000L).get((int) (seed % 4));
        defineJoins(pick("s", "kept"));
        defineOrders(pick("s", "kept"));
        String script = DECLARED
                + views.entrySet().stream()
                        .map(view -> "CREATE TABLE " + Trend.viewOf(view.getKey()) + " AS "
                                + view.getValue().get(0) + ";\n")
                        .collect(joining());
        InMemory engine = new InMemory().run(script);
        try (Connection oracle = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = oracle.createStatement()) {
            sql.execute(
                    "SET threads = 1; PRAGMA disable_optimizer; CREATE MACRO listed(x) AS string_agg(x, ',' ORDER BY x)");
            for (String table : sent.keySet()) {
                sql.execute("CREATE TABLE " + table + " (" + COLUMNS + ")");
            }
            for (int step = 0, seq = 0; step < 12; step++) {
                List<Outgoing> messages = new ArrayList<>();
                for (int left = 1 + random.nextInt(8); left > 0; left--) {
                    messages.add(message(seq++, sql));
                }
                engine.send(messages);
                for (String view : views.keySet()) {
                    assertThat(served(engine, view))
                            .as("seed %d, step %d: %s", seed, step, views.get(view))
                            .isEqualTo(expected(sql, view));
                }
                if (step < 7 && random.nextInt(4) == 0) {
                    engine.layers().batch(Duration.ofDays(1));
                }
            }
        }
        if (seed % 10 == 1) {
            compareWithSpark(engine);
        }
        Map<Cell, ViewRow> streamed = Map.copyOf(engine.layers().served());
        engine.layers().batch(Duration.ofDays(1));
        assertThat(engine.layers().served()).as(script).isEqualTo(streamed);
    }

    /** A price of NULL is a tombstone. */
    private Outgoing message(int seq, Statement oracle) throws SQLException {
        String topic = pick("s", "s", "r", "p");
        Integer k = topic.equals("p") ? (Integer) random.nextInt(2) : pick(null, 0, 1, 1, 1);
        Integer n = pick(null, 0, 1, 2, 2, 3);
        long time = unit * (1000 + random.nextInt(60));
        oracle.execute("INSERT INTO %s VALUES (%d, %d, %d, %d)".formatted(topic, seq, k, n, time));
        String value = "{\"seq\":%d,\"k\":%d,\"n\":%d,\"ts\":%d}".formatted(seq, k, n, time);
        sent.get(topic).add(value);
        return topic.equals("p")
                ? new Outgoing(topic, time, k.toString().getBytes(UTF_8), n == null ? null : value.getBytes(UTF_8))
                : new Outgoing(topic, (long) random.nextInt(99), null, value.getBytes(UTF_8));
    }

    private void compareWithSpark(InMemory engine) {
        sent.forEach((name, rows) -> Oracle.SPARK
                .read()
                .schema(COLUMNS)
                .json(Oracle.SPARK.createDataset(rows, Encoders.STRING()))
                .createOrReplaceTempView(name));
        views.forEach((view, queries) -> {
            String plain = queries.get(1)
                    .replaceAll("LISTED\\((.*?)\\) AS", "array_join(sort_array(collect_list($1)), ',') AS")
                    .replace("seq ROWS UNBOUNDED PRECEDING", "seq");
            assertThat(served(engine, view))
                    .as(plain)
                    .isEqualTo(lines(Oracle.SPARK.sql(PLAIN + plain).toJSON().collectAsList().stream()
                            .map(Json::object)));
            if (queries.get(0).matches(".*(SYSTEM_TIME|SESSION|WITHIN|COLLECT).*") && !view.startsWith("_")) {
                engine.printed.clear();
                assertThat(lines(engine.run(queries.get(0)).printed.stream()))
                        .as(queries.get(0))
                        .isEqualTo(served(engine, view));
            }
        });
    }

    private static List<String> served(InMemory engine, String view) {
        return lines(engine.layers().rows(view, "world").stream().map(ViewRow::columns));
    }

    private static List<String> lines(Stream<ObjectNode> rows) {
        return rows.map(row -> Stream.of("a", "b", "c")
                        .map(column -> new JsonTree(row, "").get(column))
                        .map(value -> value.isPresent() ? value.text() : "null")
                        .collect(joining(" ")))
                .sorted()
                .toList();
    }

    private List<String> expected(Statement sql, String view) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (ResultSet result = sql.executeQuery(PLAIN + views.get(view).get(1))) {
            while (result.next()) {
                rows.add(result.getString(1) + " " + result.getString(2) + " " + result.getString(3));
            }
        }
        return rows.stream().sorted().toList();
    }
}
