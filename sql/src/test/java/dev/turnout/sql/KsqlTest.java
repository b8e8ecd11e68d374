package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The meanings are those of ksqlDB's reference, and the contract's. */
class KsqlTest {
    private static final String DECLARED = """
        CREATE STREAM s (n INT, w VARCHAR, xs ARRAY<INT>, m MAP<STRING, INT>, p STRUCT<"city" STRING, at STRUCT<lat DOUBLE>>, j STRING, t TIMESTAMP) WITH (kafka_topic='s');
        CREATE TABLE t (id STRING PRIMARY KEY, d DECIMAL(20, 2), kind STRING) WITH (kafka_topic='t', value_format='json');
        """;

    private final InMemory engine = new InMemory().run(DECLARED);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        7 / 2                                             | 3
        -n / 2 + 0.5                                      | -2.5
        n / 0                                             | null
        n / 2.0                                           | 3.500000
        w + '!' + 'it''s\\'                                | 'a.b!it's\\\\'
        xs[1] + xs[-1]                                    | 40
        xs[4]                                             | null
        m['k']                                            | 5
        p->at->lat                                        | 1.5
        s.p->"city"                                       | 'Cluj'
        ARRAY[n, 2][2]                                    | 2
        STRUCT(a := n, "b" := MAP('x' := 1))              | {'A':7,'b':{'x':1}}
        CAST(n AS VARCHAR) + CAST(xs AS ARRAY<STRING>)[2] | '720'
        LEN(AS_VALUE(w))                                  | 3
        EXTRACTJSONFIELD(j, '$.log.cloud')                | 'gcp'
        CONCAT(w, NULL, 'c')                              | 'a.bc'
        SPLIT(w, '.')                                     | ['a','b']
        SPLIT_PART(w, '.', 3)                             | null
        REGEXP_EXTRACT('(.)\\.(.)', w, 2)                  | 'b'
        REGEXP_EXTRACT('z', w)                            | null
        MASK('My Test $123')                              | 'Xx-Xxxx--nnn'
        CHR(22909)                                        | '好'
        ARRAY[ROUND(-1.5), ROUND(2.5)]                    | [-1,3]
        CAST(ROUND(-1.25, 1) AS DOUBLE)                   | -1.2
        SLICE(xs, 2, 3)                                   | [20,30]
        ARRAY_LENGTH(xs)                                  | 3
        TRANSFORM(xs, x => x / 10)                        | [1,2,3]
        UNIX_TIMESTAMP(TIMESTAMPADD(MINUTES, 1, t))       | 61500
        TIMESTAMPTOSTRING(1500, 'HH:mm:ss.SSS', 'Europe/Lisbon') | '01:00:01.500'
        STRINGTOTIMESTAMP('1970-01-02', 'yyyy-MM-dd')     | 86400000
        ROWTIME < '1970-01-02T00:00:00'                   | true
        ROUND(GEO_DISTANCE(0, 0, 0, 1))                   | 111
        """)
    void anExpressionMeansWhatItDoesInKsqlDb(String expression, String value) {
        engine.run("CREATE STREAM v AS SELECT " + expression + " AS v FROM s EMIT CHANGES;")
                .put(
                        "s",
                        null,
                        "{'n':7,'w':'a.b','xs':[10,20,30],'m':{'k':5},'p':{'city':'Cluj','at':{'lat':1.5}},'j':{'log':{'cloud':'gcp'}},'t':1500}"
                                .replace('\'', '"'));
        assertThat(engine.rows("V")).containsExactly("{'V':" + value + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        CREATE STREAM v AS SELECT n FROM s JOIN t ON w > id                               | needs an equality
        CREATE TABLE v AS SELECT n, COUNT(*) FROM s GROUP BY w                            | N must be in GROUP BY
        CREATE TABLE v AS SELECT LATEST_BY_OFFSET(d) FROM t                               | needs a stream
        CREATE TABLE v WITH (KAFKA_TOPIC='t') AS SELECT COUNT(*) FROM s                   | the topic t is in use
        CREATE TABLE hashtags AS SELECT COUNT(*) FROM s                                   | already has the table
        CREATE TABLE v WITH (RANK='nope') AS SELECT COUNT(*) AS c FROM s                  | RANK must be one of the columns C
        CREATE STREAM v (a INT) WITH (VALUE_FORMAT='THRIFT')                              | THRIFT is not supported
        CREATE STREAM s (a INT) WITH (KAFKA_TOPIC='s')                                    | already has another definition
        INSERT INTO t VALUES ('a', 1.005, 'x')                                            | D must be decimal(20,2)
        SELECT * FROM parquet.`/etc` WHERE true                                           | no file
        WITH x AS (SELECT TRANSFORM(n) USING 'cat' FROM s) SELECT * FROM x                | run no program
        """)
    void whatStaysOutIsRefusedByName(String statement, String cause) {
        assertThatThrownBy(() -> engine.run(statement))
                .isInstanceOf(TurnoutException.class)
                .hasMessageStartingWith("line 1, column ")
                .hasMessageContaining(cause);
    }

    @Test
    void aDecimalKeepsItsDigitsAndItsOrder() {
        engine.run("""
            CREATE TABLE v WITH (SCOPE='kind', RANK='total') AS SELECT id, MAX(kind) AS kind, SUM(d) AS total FROM t GROUP BY id;
            INSERT INTO t VALUES ('a', 1234567890123456.78, 'x'); INSERT INTO t VALUES ('b', 1234567890123456.79, 'x'), ('c', 12345678.9, 'y');""");
        assertThat(engine.rows("V", "kind:x"))
                .containsExactly(
                        "{'ID':'b','KIND':'x','TOTAL':1234567890123456.79}",
                        "{'ID':'a','KIND':'x','TOTAL':1234567890123456.78}");
        ViewRow row = engine.layers().rows("V", "kind:y").get(0);
        assertThat(engine.relations().encoders().get(0).value(row))
                .asString(UTF_8)
                .isEqualTo("{\"KIND\":\"y\",\"TOTAL\":12345678.90}");
    }

    @Test
    void aTotalOverNoRowsIsOneRowAndAConstantGroupIsNone() {
        engine.run(
                "CREATE TABLE total AS SELECT COUNT(*) AS n, SUM(d) AS d FROM t; CREATE TABLE one AS SELECT 1 AS k, COUNT(*) AS n FROM t GROUP BY 1; INSERT INTO t (id, d) VALUES ('a', 2)");
        assertThat(engine.rows("ONE")).containsExactly("{'K':1,'N':1}");
        assertThat(engine.run("DELETE FROM t WHERE id = 'a'").rows("TOTAL")).containsExactly("{'N':0,'D':null}");
        assertThat(engine.rows("ONE")).isEmpty();
    }

    @Test
    void aDefinitionCanBeReplacedOrDroppedUnlessAViewWouldBreak() {
        engine.put("s", null, "{\"n\":1}")
                .run("CREATE STREAM a AS SELECT n FROM s; CREATE TABLE b AS SELECT SUM(n) AS n FROM a;")
                .run(DECLARED.toLowerCase(Locale.ROOT));
        assertThat(engine.run("CREATE OR REPLACE STREAM a AS SELECT n * 5 AS n FROM s")
                        .rows("B"))
                .containsExactly("{'N':5}");
        assertThatThrownBy(() -> engine.run("CREATE OR REPLACE STREAM a AS SELECT w FROM s"))
                .hasMessageContaining("the view B would no longer work");
        assertThatThrownBy(() -> engine.run("CREATE OR REPLACE STREAM a AS SELECT n FROM b"))
                .hasMessageContaining("would read itself");
        assertThatThrownBy(() -> engine.run("DROP STREAM s")).hasMessageContaining("the view A reads S");
        assertThat(engine.run("DROP TABLE b; DROP STREAM a; DROP STREAM s; DROP TABLE IF EXISTS b")
                        .catalogue()
                        .names())
                .containsExactly("T");
    }

    @Test
    void theBuiltInTablesJoinAndExplode() {
        engine.run("""
            CREATE STREAM said AS SELECT EXPLODE(mentions) AS who FROM posts;
            CREATE TABLE towns AS SELECT r.city, MAX(e.name) AS name, SUM(guests) AS guests FROM rsvps r JOIN events e ON r.event_id = e.event_id GROUP BY r.city""")
                .put("TwitterStreaming", null, "{\"id\":1,\"text\":\"@Bo\"}")
                .put(
                        "rsvps_filtered_stream",
                        null,
                        "{\"event_id\":\"e\",\"member_id\":1,\"response\":\"yes\",\"mtime\":1,\"guests\":2}")
                .put("events", null, "{\"id\":\"e\",\"name\":\"Walk\",\"group\":{\"city\":\"Arad\"}}");
        assertThat(engine.rows("SAID")).containsExactly("{'NETWORK':'twitter','ID':'1','WHO':'bo'}");
        assertThat(engine.rows("TOWNS")).containsExactly("{'R_CITY':'Arad','NAME':'Walk','GUESTS':2}");
    }

    @Test
    void delimitedValuesAndKafkasOwnKeysAreReadAndWritten() {
        engine.run("""
            CREATE TABLE d (id BIGINT PRIMARY KEY, a STRING, day DATE) WITH (KAFKA_TOPIC='d', VALUE_FORMAT='DELIMITED', VALUE_DELIMITER=';');
            CREATE TABLE v AS SELECT * FROM d; INSERT INTO d VALUES (258, 'x;y', '1970-01-03');""").put("d", 7, "a;1");
        assertThat(engine.log().get(0).key()).containsExactly(0, 0, 0, 0, 0, 0, 1, 2);
        assertThat(engine.log().get(0).value()).asString(UTF_8).isEqualTo("\"x;y\";2");
        assertThat(engine.rows("V")).containsExactly("{'ID':258,'A':'x;y','DAY':'1970-01-03'}");
        assertThat(engine.rows("_rejects")).singleElement().asString().contains("must be 8 bytes, not 1");
    }

    @Test
    void theLeastAndGreatestOfAStreamKeepNoOtherValue() {
        engine.run("""
            CREATE STREAM m (i INT, l BIGINT, x DOUBLE, d DECIMAL(18, 2), day DATE, at TIMESTAMP, none INT) WITH (KAFKA_TOPIC='m');
            CREATE TABLE lo AS SELECT MIN(i) i, MIN(l) l, MIN(x) x, MIN(d) d, MIN(day) day, MIN(at) at, MIN(none) none FROM m;
            CREATE TABLE hi AS SELECT MAX(i) i, MAX(l) l, MAX(x) x, MAX(d) d, MAX(day) day, MAX(at) at, MAX(none) none FROM m""");
        engine.put("m", null, """
            {"i": -7, "l": 9223372036854775807, "x": -2.5, "d": -9999999999999999.99, "day": "1969-12-30", "at": "1969-12-31T23:59:59.5Z"}""");
        assertThat(engine.rows("LO")).isEqualTo(engine.rows("HI"));
        engine.layers().batch(Duration.ofDays(1));
        engine.send(IntStream.range(0, 2000)
                .mapToObj(n -> InMemory.message("m", null, "{\"i\":%d,\"x\":-1.%d1}".formatted(n, n)))
                .toList());
        engine.put("m", null, """
            {"l": -9223372036854775808, "x": -0.25, "d": 3, "day": "2024-02-29", "at": "2024-02-29T00:00:00Z"}""");
        assertThat(engine.rows("LO"))
                .containsExactly(
                        "{'I':-7,'L':-9223372036854775808,'X':-2.5,'D':-9999999999999999.99,'DAY':'1969-12-30','AT':'1969-12-31T23:59:59.500Z','NONE':null}");
        assertThat(engine.rows("HI"))
                .containsExactly(
                        "{'I':1999,'L':9223372036854775807,'X':-0.25,'D':3.00,'DAY':'2024-02-29','AT':'2024-02-29T00:00:00Z','NONE':null}");
        assertThat(engine.layers().state().values().stream()
                        .mapToInt(entry -> entry.length)
                        .sum())
                .isLessThan(500);
    }

    @Test
    void aStreamsGroupKeepsOnlyWhatCanStillBeInItsResult() {
        engine.run("""
            CREATE TABLE v AS SELECT TOPK(n, 5) top, TOPKDISTINCT(n, 2) apart, MIN(w) least, EARLIEST_BY_OFFSET(n) oldest,
              LATEST_BY_OFFSET(n) newest FROM s;
            CREATE TABLE read AS SELECT TOPK(n, 5) top FROM s; CREATE TABLE reader AS SELECT * FROM read""");
        Random random = new Random(1);
        List<Integer> sent = new ArrayList<>();
        for (int step = 0; step < 60; step++) {
            List<Integer> more =
                    random.ints(1 + random.nextInt(400), 0, 100 + step).boxed().toList();
            sent.addAll(more);
            engine.send(more.stream()
                    .map(n -> InMemory.message("s", null, "{\"n\":%d,\"w\":\"w%d\"}".formatted(n, 999 - n)))
                    .toList());
            List<Integer> sorted =
                    sent.stream().sorted(Comparator.reverseOrder()).toList();
            String top = Json.write(sorted.stream().limit(5).toList());
            assertThat(engine.rows("V"))
                    .containsExactly("{'TOP':%s,'APART':%s,'LEAST':'w%d','OLDEST':%d,'NEWEST':%d}"
                            .formatted(
                                    top,
                                    Json.write(
                                            sorted.stream().distinct().limit(2).toList()),
                                    999 - sorted.get(0),
                                    sent.get(0),
                                    sent.get(sent.size() - 1)));
            assertThat(engine.rows("READER")).containsExactly("{'TOP':" + top + "}");
            if (step == 20) {
                engine.layers().batch(Duration.ofDays(1));
            }
        }
        assertThat(engine.layers().state().get(new Cell("V", "world", "").id())).hasSizeLessThan(250);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        JOIN      | kind IS NULL           | 2
        LEFT JOIN | kind IS NULL           | 2 3
        LEFT JOIN | n > 1 AND kind IS NULL | 2 3
        LEFT JOIN | kind = 'x'             | 1
        JOIN      | n = 2 OR kind = 'x'    | 1 2
        """)
    void aConditionOnOneSideOfAJoinIsTestedOnTheJoinedRows(String join, String condition, String passing) {
        engine.run("CREATE STREAM v AS SELECT n FROM s %s t ON w = id WHERE %s".formatted(join, condition))
                .put("t", "a", "{\"kind\":\"x\"}")
                .put("t", "b", "{\"kind\":\"x\"}")
                .put("s", null, "{\"n\":1,\"w\":\"a\"}")
                .put("s", null, "{\"n\":2,\"w\":\"b\"}")
                .put("s", null, "{\"n\":3,\"w\":\"c\"}")
                .put("t", "b", "{}");
        assertThat(engine.rows("V"))
                .containsExactlyElementsOf(Stream.of(passing.split(" "))
                        .map(n -> "{'N':" + n + "}")
                        .toList());
    }

    @Test
    void aJoinDoesNotStoreRowsThatItsWhereRulesOut() {
        engine.run("CREATE STREAM v AS SELECT n FROM s JOIN t ON w = id WHERE n < 0 AND kind = 'x'")
                .put("t", "k", "{\"kind\":\"y\"}")
                .put("s", null, "{\"n\":1,\"w\":\"k\"}");
        assertThat(engine.layers().state().keySet()).isNotEmpty().allMatch(Flow::isEntity);
    }

    @Test
    void aJoinUnderAnAggregateStoresEqualRowsOnceUnlessTheirOrderCounts() {
        InMemory ordered = new InMemory()
                .run(DECLARED)
                .run("CREATE TABLE v AS SELECT kind, LATEST_BY_OFFSET(n) AS n FROM s JOIN t ON w = id GROUP BY kind");
        engine.run("CREATE TABLE v AS SELECT kind, SUM(n) AS n FROM s JOIN t ON w = id GROUP BY kind");
        for (InMemory each : List.of(engine, ordered)) {
            each.put("t", "k", "{\"kind\":\"x\"}");
            each.send(IntStream.range(0, 1000)
                    .mapToObj(
                            n -> InMemory.message("s", null, "{\"w\":\"k\",\"n\":" + (n == 999 ? 5 : n % 2 * 8) + "}"))
                    .toList());
            each.put("t", "k", "{\"kind\":\"y\"}");
        }
        assertThat(engine.rows("V")).containsExactly("{'KIND':'y','N':3997}");
        assertThat(ordered.rows("V")).containsExactly("{'KIND':'y','N':5}");
        assertThat(engine.layers().state().values()).allMatch(entry -> entry.length < 200);
    }

    @Test
    void aChangeTouchesASmallPartOfALargeGroupOrJoinKey() {
        engine.run(
                        "CREATE TABLE v AS SELECT kind, MAX(n) AS most, COUNT_DISTINCT(n) AS many FROM s JOIN t ON w = id GROUP BY kind")
                .put("t", "k", "{\"kind\":\"x\"}");
        engine.send(IntStream.range(0, 20_000)
                .mapToObj(n -> InMemory.message("s", null, "{\"w\":\"k\",\"n\":" + n + "}"))
                .toList());
        assertThat(engine.rows("V")).containsExactly("{'KIND':'x','MOST':19999,'MANY':20000}");
        assertThat(engine.layers().state().values())
                .allMatch(entry -> entry.length < 20_000, "less than a byte for each member");
    }

    @Test
    void describeNamesAColumnThatNoMessageHas() {
        InMemory shop = new InMemory()
                .run("CREATE STREAM sales (item STRING, ammount INT, note STRING) WITH (KAFKA_TOPIC='sales')")
                .put("sales", null, "{\"item\":\"tea\",\"amount\":3,\"till\":1,\"note\":null}");
        assertThat(shop.run("DESCRIBE sales").said)
                .filteredOn(line -> line.startsWith("warning"))
                .containsExactly(
                        "warning: the column AMMOUNT of SALES is in none of the last 1 messages of sales; the nearest field is amount");
    }

    @Test
    void aNumberInATimestampColumnIsInTheStatedUnit() {
        InMemory times = new InMemory()
                .run("""
            CREATE STREAM plain (t TIMESTAMP) WITH (KAFKA_TOPIC='times');
            CREATE STREAM fine (t TIMESTAMP) WITH (KAFKA_TOPIC='times', TIMESTAMP_UNIT='MICROSECONDS');
            CREATE STREAM a AS SELECT t FROM plain; CREATE STREAM b AS SELECT t FROM fine""")
                .put("times", null, "{\"t\":1700000000000001}")
                .put("times", null, """
            {"schema": {"fields": [{"field": "t", "name": "io.debezium.time.NanoTimestamp"}]}, "payload": {"t": 2000000000}}""");
        assertThat(times.rows("A")).containsExactly("{'T':'1970-01-01T00:00:02Z'}");
        assertThat(times.rows(OwnViews.REJECTS.name()))
                .singleElement()
                .asString()
                .contains("TIMESTAMP_UNIT");
        assertThat(times.rows("B"))
                .containsExactly("{'T':'2023-11-14T22:13:20.000001Z'}", "{'T':'1970-01-01T00:00:02Z'}");
    }

    @Test
    void aMessageWithNoTimestampIsInNoWindowAndHalfACharacterInNoGroup() {
        engine.run("CREATE TABLE v AS SELECT w, COUNT(*) AS c FROM s WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY w")
                .put("s", null, "{\"w\":\"?\"}")
                .put("s", null, "{\"w\":\"\\ud800\"}");
        engine.send(List.of(new Outgoing("s", -1L, null, "{\"w\":\"?\"}".getBytes(UTF_8))));
        assertThat(engine.rows("V")).containsExactly("{'W':'?','WINDOWSTART':0,'WINDOWEND':1000,'C':1}");
        assertThat(engine.rows(OwnViews.REJECTS.name())).hasSize(2);
    }

    @Test
    void aFailedExpressionsRejectGoesWhenItsRowIsCorrected() {
        InMemory sums = new InMemory()
                .run("""
            CREATE TABLE t (id STRING PRIMARY KEY, n BIGINT) WITH (KAFKA_TOPIC='t');
            CREATE TABLE v AS SELECT SUM(n) AS total, MIN(10 / n) AS part FROM t""")
                .put("t", "a", "{\"n\":0}")
                .put("t", "b", "{\"n\":9000000000000000000}")
                .put("t", "c", "{\"n\":9000000000000000000}");
        assertThat(sums.rows("V")).containsExactly("{'TOTAL':null,'PART':0}");
        assertThat(sums.rejects("V")).hasSize(2);
        assertThat(sums.put("t", "a", "{\"n\":-5}").put("t", "c", null).rows("V"))
                .containsExactly("{'TOTAL':8999999999999999995,'PART':-2}");
        assertThat(sums.rejects("V")).isEmpty();
    }

    @Test
    void aOneOffHasAViewsAggregates() {
        InMemory once = new InMemory().run("CREATE STREAM m (k STRING, x DOUBLE) WITH (KAFKA_TOPIC='m')");
        Stream.of("0.1", "0.2", "0.3").forEach(x -> once.put("m", null, "{\"k\":\"a\",\"x\":" + x + "}"));
        once.run(
                "SELECT k, SUM(x) AS total, TOPK(x, 2) AS top FROM m GROUP BY k ORDER BY k; SELECT COLLECT_LIST(k) AS ks FROM m WHERE k = \"a\"");
        assertThat(once.printed)
                .extracting(Json::plainly)
                .containsExactly("{\"k\":\"a\",\"total\":0.6,\"top\":[0.3,0.2]}", "{\"ks\":[\"a\",\"a\",\"a\"]}");
    }

    @Test
    void countWithNoArgumentCountsRows() {
        assertThat(engine.run("CREATE TABLE v AS SELECT COUNT() AS c FROM s")
                        .put("s", null, "{}")
                        .rows("V"))
                .containsExactly("{'C':1}");
    }

    @Test
    void hoppingWindowsAreRightForKeysOfAnyLengthAndForAggregatesThatKeepValues() {
        String longKey = "k".repeat(8000);
        InMemory hops = new InMemory().run("""
            CREATE STREAM e (k STRING, n INT, at BIGINT) WITH (KAFKA_TOPIC='e', TIMESTAMP='at');
            CREATE TABLE sums AS SELECT k, SUM(n) AS n FROM e WINDOW HOPPING (SIZE 2 SECONDS, ADVANCE BY 1 SECOND) GROUP BY k;
            CREATE TABLE kinds AS SELECT k, COUNT_DISTINCT(n) AS n FROM e WINDOW HOPPING (SIZE 2 SECONDS, ADVANCE BY 1 SECOND) GROUP BY k""");
        for (String key : List.of("k", longKey)) {
            hops.put("e", null, "{\"k\":\"" + key + "\",\"n\":5,\"at\":-500}")
                    .put("e", null, "{\"k\":\"" + key + "\",\"n\":5,\"at\":500}");
        }

        Map.of("SUMS", List.of(5, 10, 5), "KINDS", List.of(1, 1, 1))
                .forEach((view, values) -> assertThat(hops.layers().rows(view, "world").stream()
                                .map(ViewRow::columns)
                                .map(row -> List.of(
                                        row.path("K").asText().length(),
                                        row.path("WINDOWSTART").asInt(),
                                        row.path("WINDOWEND").asInt(),
                                        row.path("N").asInt())))
                        .containsExactlyInAnyOrderElementsOf(Stream.of(1, 8000)
                                .flatMap(length -> IntStream.range(0, 3)
                                        .mapToObj(i -> List.of(length, 1000 * i - 2000, 1000 * i, values.get(i))))
                                .toList()));
    }
}
