package dev.turnout.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random scripts and changes, with batch runs at random points. Every view must equal its SELECT, as Spark SQL runs it. */
class RandomScriptsTest {
    private static final String DECLARED = """
        CREATE STREAM s (seq INT, k INT, n INT, d DECIMAL(8, 2), w STRING, ts BIGINT, xs ARRAY<INT>) WITH (KAFKA_TOPIC='s', TIMESTAMP='ts');
        CREATE TABLE a (id INT PRIMARY KEY, k INT, n INT, d DECIMAL(8, 2), w STRING) WITH (KAFKA_TOPIC='a', FORMAT='JSON');
        CREATE TABLE b (id INT PRIMARY KEY, k INT, n INT, d DECIMAL(8, 2), w STRING) WITH (KAFKA_TOPIC='b', FORMAT='JSON');
        """;

    /** Each as the script has it, and after a bar as Spark SQL does, where they differ. */
    private static final List<String> AGGREGATES = List.of(
            "COUNT(*)",
            "COUNT(w)",
            "SUM(n)",
            "SUM(d)",
            "AVG(d)",
            "AVG(n)",
            "MIN(w)",
            "MAX(d)",
            "SUM(n) / 2|SUM(n) DIV 2",
            "COUNT_DISTINCT(n)|COUNT(DISTINCT n)",
            "COLLECT_SET(w)|sort_array(collect_set(w))",
            "TOPK(n, 3)|slice(sort_array(collect_list(n), false), 1, 3)",
            "TOPKDISTINCT(d, 2)|slice(sort_array(collect_set(d), false), 1, 2)");

    private static final List<String> BY_OFFSET = List.of(
            "LATEST_BY_OFFSET(w)|max_by(w, if(w IS NULL, NULL, seq))", "EARLIEST_BY_OFFSET(n, false)|min_by(n, seq)");

    private Random random;
    private final Map<String, String> ksql = new LinkedHashMap<>();
    private final Map<String, String> spark = new LinkedHashMap<>();
    private final Map<String, Map<Integer, String>> current =
            Map.of("s", new HashMap<>(), "a", new HashMap<>(), "b", new HashMap<>());

    /** Those that have the columns k, n, d and w; and of them, the tables, which have id too. */
    private final List<String> relations = new ArrayList<>(List.of("s", "a", "b"));

    private final List<String> tables = new ArrayList<>(List.of("a", "b"));

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void define(String name, String ours, String theirs) {
        ksql.put(name, ours);
        spark.put(name, theirs);
    }

    private void addRelation(String name) {
        String from = pick(relations);
        String key = tables.contains(from) ? "l.id AS id, " : "";
        String where = pick("", "", " WHERE l.n > 0", " WHERE l.w IS NULL OR l.k != 1");
        int kind = random.nextInt(5);
        boolean isTable = !key.isEmpty();
        String query;
        if (kind == 0) {
            query = "SELECT " + key + "l.k, l.n + 1 AS n, l.d, UCASE(l.w) AS w FROM " + from + " l" + where;
        } else if (kind == 1) {
            query =
                    "SELECT l.k AS id, CAST(COUNT(*) % 4 AS INT) AS k, MAX(l.n) AS n, MIN(l.d) AS d, MAX(l.w) AS w FROM "
                            + from + " l" + where + " GROUP BY l.k" + pick("", " HAVING COUNT(*) > 1");
            isTable = true;
        } else {
            String on = isTable
                    ? pick("l.id = r.id", "l.k = r.id", "l.id = r.k", "l.k = r.k")
                    : pick("l.k = r.id", "l.k = r.id", "l.k = r.k AND l.w = r.w");
            String chain = kind == 4 ? pick(" JOIN ", " LEFT JOIN ") + pick(tables) + " t ON r.k = t.id" : "";
            query = "SELECT " + key + "r.k AS k, l.n AS n, r.d AS d, " + (chain.isEmpty() ? "l" : "t") + ".w AS w FROM "
                    + from + " l" + pick(" JOIN ", " LEFT JOIN ") + pick(tables) + " r ON " + on + chain
                    + pick(
                            where,
                            " WHERE r.n > 0 AND l.w != 'a'",
                            " WHERE r.d IS NULL",
                            " WHERE l.n <= r.n AND (r.k = 1 OR r.w IS NULL)",
                            chain.isEmpty() ? where : " WHERE t.w IS NULL AND r.n != 1");
            isTable &= on.endsWith("r.id");
        }
        define(name, query, query);
        relations.add(name);
        if (isTable) {
            tables.add(name);
        }
    }

    private void addSummary(String name, String from, List<String> more) {
        List<String[]> picked = Stream.of(pick(AGGREGATES), pick(AGGREGATES), pick(more))
                .map(each -> (each + "|" + each).split("\\|"))
                .toList();
        IntFunction<String> items = side -> IntStream.range(0, 3)
                .mapToObj(i -> picked.get(i)[side] + " AS c" + i)
                .collect(joining(", "));
        String group = pick("", "w", "k, w");
        String head = "SELECT " + (group.isEmpty() ? "" : group + ", ");
        String tail = group.isEmpty() ? "" : " GROUP BY " + group;
        int advance = from.equals("s") ? pick(10, 30) : 0;
        define(
                name,
                head + items.apply(0) + " FROM " + from
                        + (advance == 0
                                ? ""
                                : advance == 30
                                        ? " WINDOW TUMBLING (SIZE 30 SECONDS)"
                                        : " WINDOW HOPPING (SIZE 30 SECONDS, ADVANCE BY 10 SECONDS)")
                        + tail,
                advance == 0
                        ? head + items.apply(1) + " FROM " + from + tail
                        : head + items.apply(1)
                                + ", unix_millis(window.start) AS windowstart, unix_millis(window.end) AS windowend FROM s GROUP BY "
                                + (group.isEmpty() ? "" : group + ", ") + "window(timestamp_millis(ts), '30 seconds', '"
                                + advance + " seconds')");
    }

    private Outgoing change() {
        String topic = pick("s", "a", "b");
        int key = topic.equals("s") ? current.get("s").size() : random.nextInt(6);
        ObjectNode value = Json.MAPPER
                .createObjectNode()
                .put("id", key)
                .put("seq", key)
                .put("k", pick(null, 0, 1, 1, 2, 3))
                .put("n", pick(null, 0, 1, 7, -3, 7))
                .put("d", pick(null, new BigDecimal("0.10"), new BigDecimal("19.99"), new BigDecimal("-5")))
                .put("w", pick(null, "", "a", "B", "\0"))
                .put("ts", 1_000_000 + random.nextInt(90_000));
        value.putPOJO("xs", pick(null, List.of(), List.of(1, 1), List.of(2, 3, 1)));
        String text = current.get(topic)
                .compute(key, (same, old) -> !topic.equals("s") && random.nextInt(5) == 0 ? null : Json.write(value));
        return InMemory.message(topic, topic.equals("s") ? null : key, text);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    void everyViewEqualsItsSelect(long seed) {
        random = new Random(new SplittableRandom(seed + Long.getLong("seeds.from", 0)).nextLong());
        define("x", "SELECT EXPLODE(xs) AS k, n, d, w FROM s", "SELECT EXPLODE(xs) AS k, n, d, w FROM s");
        relations.add("x");
        IntStream.range(0, 3).forEach(i -> addRelation("r" + i));
        addSummary("windowed", "s", BY_OFFSET);
        addSummary("summary", pick("r1", "r2"), AGGREGATES);
        String script = DECLARED
                + ksql.entrySet().stream()
                        .map(view -> "CREATE TABLE " + view.getKey() + " AS " + view.getValue() + ";\n")
                        .collect(joining());
        InMemory engine = new InMemory().run(script);
        for (int step = 0; step < 30; step++) {
            // The last ones stay with the speed layer, so that no batch run can repair its mistakes.
            if (step < 15 && random.nextInt(5) == 0) {
                engine.layers().batch(Duration.ofDays(1));
            }
            engine.send(
                    Stream.generate(this::change).limit(1 + random.nextInt(6)).toList());
        }
        current.forEach((name, rows) -> Oracle.SPARK
                .read()
                .schema("id INT, seq INT, k INT, n INT, d DECIMAL(8, 2), w STRING, ts BIGINT, xs ARRAY<INT>")
                .json(Oracle.SPARK.createDataset(List.copyOf(rows.values()), Encoders.STRING()))
                .createOrReplaceTempView(name));
        spark.forEach((name, query) -> {
            Dataset<Row> result = Oracle.SPARK.sql(query);
            result.createOrReplaceTempView(name);
            List<String> columns = List.of(result.columns());
            assertThat(engine.layers().rows(name.toUpperCase(Locale.ROOT), "world").stream()
                            .map(row -> cells(row.json(), columns)))
                    .as(name + " of\n" + script)
                    .containsExactlyInAnyOrderElementsOf(result.collectAsList().stream()
                            .map(row -> cells(row.json(), columns))
                            .toList());
        });
        Map<Cell, ViewRow> streamed = Map.copyOf(engine.layers().served());
        engine.layers().batch(Duration.ofDays(1));
        assertThat(engine.layers().served()).as(script).isEqualTo(streamed);
    }

    private static List<String> cells(String json, List<String> columns) {
        JsonTree row = new JsonTree(Json.object(json), "");
        return columns.stream().map(column -> row.get(column).node().toString()).toList();
    }
}
