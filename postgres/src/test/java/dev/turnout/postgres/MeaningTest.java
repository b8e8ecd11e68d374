package dev.turnout.postgres;

import static dev.turnout.postgres.Port.lines;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries over views of random rows, against DuckDB. */
class MeaningTest {
    private static final List<String> QUERIES = """
    SELECT * FROM a WHERE id = 3
    SELECT n, id FROM a WHERE id = 3 AND n = 1
    SELECT id FROM a WHERE k = 1
    SELECT total FROM sums WHERE w = 'x' AND k = 1
    SELECT total FROM sums WHERE w = 'X' AND k = 1
    SELECT total FROM sums WHERE k = '1' AND w = 'x'
    SELECT total FROM sums ORDER BY total DESC LIMIT 3
    SELECT k FROM sums ORDER BY k DESC LIMIT 3
    SELECT id FROM a ORDER BY n DESC NULLS FIRST, w NULLS LAST, id LIMIT 5 OFFSET 2
    SELECT w, COUNT(*), COUNT(DISTINCT n), SUM(n), MIN(k), MAX(id) FROM a GROUP BY 1 HAVING COUNT(*) > 1
    SELECT COUNT(*), SUM(n) FROM a WHERE id < 0
    SELECT k, w, SUM(n) FILTER (WHERE n > 0) FROM a GROUP BY ROLLUP (k, w)
    SELECT DISTINCT k, w FROM a
    SELECT a.id, b.id FROM a JOIN b USING (k)
    SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND a.n < b.n
    SELECT a.id, b.id FROM a RIGHT JOIN b ON a.w = b.w AND a.k IS NOT DISTINCT FROM b.k WHERE b.n > 0
    SELECT a.id, b.id FROM a FULL JOIN b ON a.k = b.n
    SELECT a.id, b.id FROM a, b WHERE a.n > b.k + 1
    SELECT x.id, y.n FROM a x JOIN a y ON x.id = y.id + 1
    SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE id < 4)
    SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE id < 0)
    SELECT id FROM a WHERE n = 0 OR EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.n > a.n)
    SELECT id, CASE WHEN k IN (SELECT n FROM b WHERE id < 3) THEN 1 ELSE 0 END FROM a
    SELECT id, (SELECT COUNT(*) FROM b WHERE b.k = a.k), n - (SELECT MAX(n) FROM b) FROM a
    SELECT k FROM a GROUP BY k HAVING SUM(n) > (SELECT MIN(n) FROM b)
    SELECT k FROM a EXCEPT ALL SELECT k FROM b
    SELECT k, w FROM a INTERSECT SELECT k, w FROM b
    WITH both_ AS (SELECT n FROM a UNION ALL SELECT k FROM b) SELECT n, COUNT(*) FROM both_ GROUP BY n
    SELECT id, RANK() OVER (PARTITION BY k ORDER BY n NULLS FIRST), LAG(n) OVER (ORDER BY id), SUM(n) OVER (PARTITION BY w), SUM(n) OVER (ORDER BY id) FROM a
    SELECT id, SUM(n) OVER (PARTITION BY k ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING), MAX(n) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING), NTILE(4) OVER (ORDER BY id DESC) FROM a
    SELECT id, (n + 1)::text || '!', n::numeric(5, 1), CAST(n AS int8), coalesce(w, '')::varchar FROM a WHERE w ~ '^x$' OR k = ANY (ARRAY[2, 3]) FETCH FIRST 99 ROWS ONLY
    SELECT k, length(string_agg(w, ', ')) FROM a WHERE w IS NOT NULL GROUP BY k
    """.lines().toList();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aQueryGivesWhatPlainSqlDoes(int seed) throws IOException, SQLException {
        Random random = new Random(seed);
        try (Port port = new Port("""
    CREATE TABLE s (id INT PRIMARY KEY, k INT, n INT, w STRING) WITH (KAFKA_TOPIC = 'a');
    CREATE TABLE t (id INT PRIMARY KEY, k INT, n INT, w STRING) WITH (KAFKA_TOPIC = 'b');
    CREATE TABLE a AS SELECT * FROM s; CREATE TABLE b AS SELECT * FROM t;
    CREATE TABLE sums AS SELECT w, k, SUM(n) AS total FROM s GROUP BY w, k""", Map.of());
                Connection ours = port.connect("");
                Connection oracle = DriverManager.getConnection("jdbc:duckdb:");
                Statement plain = oracle.createStatement()) {
            for (String table : List.of("a", "b")) {
                plain.execute("CREATE TABLE " + table + " (id INT, k INT, n INT, w TEXT)");
                for (int id = 0; id < 25; id++) {
                    Object[] row = {
                        id,
                        Arrays.asList(null, 0, 1, 1, 2, 3).get(random.nextInt(6)),
                        Arrays.asList(null, -1, 0, 1, 2, 5).get(random.nextInt(6)),
                        Arrays.asList(null, "'x'", "'x'", "'y'").get(random.nextInt(4))
                    };
                    plain.execute("INSERT INTO " + table + " VALUES (%s, %s, %s, %s)".formatted(row));
                    port.put(
                            table,
                            "{'id':%s,'k':%s,'n':%s,'w':%s}".formatted(row).replace('\'', '"'));
                }
            }
            plain.execute("CREATE VIEW sums AS SELECT w, k, SUM(n) AS total FROM a GROUP BY w, k");
            org.assertj.core.api.SoftAssertions.assertSoftly(all -> QUERIES.forEach(query -> all.assertThatCode(() -> {
                        List<String> expected = lines(oracle, query);
                        if (query.contains("LIMIT")) {
                            assertThat(lines(ours, query)).isEqualTo(expected);
                        } else {
                            assertThat(lines(ours, query)).containsExactlyInAnyOrderElementsOf(expected);
                        }
                    })
                    .as(query)
                    .doesNotThrowAnyException()));
        }
    }
}
