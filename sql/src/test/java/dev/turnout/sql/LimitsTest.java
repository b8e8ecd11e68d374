package dev.turnout.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.Json;
import dev.turnout.core.view.ViewRow;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a view does with one message costs that view that message, in both layers alike. */
class LimitsTest {
    private final InMemory engine = new InMemory().run("""
        CREATE STREAM s (id INT, text STRING, xs ARRAY<INT>, n INT, b BYTES) WITH (KAFKA_TOPIC='s');
        CREATE TABLE t (id STRING PRIMARY KEY, text STRING) WITH (KAFKA_TOPIC='t');
        CREATE TABLE everything AS SELECT COUNT(*) AS n FROM s""");

    private static final String BACKTRACKS = "1,".repeat(60);

    private List<String> rejects() {
        return engine.layers().rows("_rejects", "world").stream()
                .map(ViewRow::columns)
                .map(row ->
                        row.path("origin").asText() + " " + row.path("position").asText() + ": "
                                + row.path("reason").asText())
                .toList();
    }

    private void inBothLayers(Runnable check) {
        check.run();
        engine.layers().batch(Duration.ofDays(1));
        check.run();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            text RLIKE '^(.*,){12}P'                                      | a regular expression
            REGEXP_REPLACE(text, '^(.*,){12}P', '')                       | a regular expression
            REGEXP_EXTRACT('^(.*,){12}P', text)                           | a regular expression
            REGEXP_SPLIT_TO_ARRAY(text, '^(.*,){12}P')                    | a regular expression
            LPAD('a', n, 'b')                                             | LPAD
            FORMAT_STRING('%' + CAST(n AS STRING) + 'd', 1)               | FORMAT_STRING
            TRANSFORM(xs, a => TRANSFORM(xs, b => TRANSFORM(xs, c => 1))) | making a value
            AGGREGATE(xs, 'a', (all, x) => all + all)                     | making a value
            EXPLODE(FLATTEN(TRANSFORM(xs, a => xs)))                      | one message is limited to 200,000 changes
            LPAD('a', n DIV 200, 'b')                                     | a row of 100000
            """)
    void aMessageThatTakesAViewPastALimitIsItsReject(String expression, String cause) {
        engine.run("CREATE STREAM v AS SELECT id, " + expression.replace("all", "sum")
                        + " AS v FROM s; CREATE TABLE above AS SELECT id, COUNT(*) AS n FROM v GROUP BY id")
                .put("s", null, "{\"id\":1,\"text\":\"a\",\"xs\":[1],\"n\":1}")
                .put(
                        "s",
                        null,
                        Json.write(Map.of(
                                "id", 2, "text", BACKTRACKS, "n", 2_000_000_000, "xs", Collections.nCopies(500, 1))));
        inBothLayers(() -> {
            assertThat(rejects()).singleElement().asString().startsWith("view V s/0@1: " + cause);
            assertThat(engine.rows("ABOVE")).containsExactly("{'ID':1,'N':1}");
            assertThat(engine.rows("EVERYTHING")).containsExactly("{'N':2}");
        });
    }

    @Test
    void aViewThatFailsCostsTheViewThatItReadsNothing() {
        engine.run(
                        "CREATE STREAM a AS SELECT text FROM s; CREATE STREAM b AS SELECT text FROM a WHERE text RLIKE '^(.*,){12}P'")
                .put("s", null, "{\"text\":\"" + BACKTRACKS + "\"}");
        inBothLayers(() -> {
            assertThat(engine.rows("A")).hasSize(1);
            assertThat(rejects()).singleElement().asString().startsWith("view B s/0@0");
        });
    }

    @Test
    void aRejectGoesWhenItsRowIsCorrected() {
        engine.run("CREATE TABLE v AS SELECT COUNT(*) AS n FROM t WHERE text NOT RLIKE '^(.*,){12}P'")
                .put("t", "k", "{\"text\":\"" + BACKTRACKS + "\"}");
        inBothLayers(() -> assertThat(rejects()).singleElement().asString().startsWith("view V t/0@0"));
        engine.put("t", "k", "{\"text\":\"fine\"}");
        assertThat(rejects()).isEmpty();
        assertThat(engine.rows("V")).containsExactly("{'N':1}");
    }

    @Test
    void aJoinedRowsRejectNamesItsStreamsMessage() {
        engine.run(
                        "CREATE TABLE v AS SELECT COUNT(*) AS n FROM s JOIN t ON s.text = t.id WHERE CONCAT(t.text, s.text) NOT RLIKE '^(.*,){12}P'")
                .put("t", "k", "{\"text\":\"" + BACKTRACKS + "\"}");
        assertThat(rejects()).isEmpty();
        engine.put("s", null, "{\"text\":\"k\"}");
        inBothLayers(() -> assertThat(rejects()).singleElement().asString().startsWith("view V s/0@1"));
        assertThat(engine.put("t", "k", "{\"text\":\"a\"}").rows("V")).containsExactly("{'N':1}");
        assertThat(rejects()).isEmpty();
    }

    @Test
    void honestPatternsHaveTheirAnswerOnLongTexts() {
        engine.run(
                        "CREATE STREAM v AS SELECT text LIKE '%a%b%a%b%c%' AS no, text LIKE 'a%b_a%b' AS also_no, text LIKE 'a%b_b%b' AS yes, text RLIKE '^(a|b)*$' AS deep FROM s")
                .put("s", null, "{\"text\":\"" + "ab".repeat(100_000) + "\"}");
        assertThat(engine.rows("V")).containsExactly("{'NO':false,'ALSO_NO':false,'YES':true,'DEEP':true}");
    }

    @ParameterizedTest
    @ValueSource(ints = {1004, 100_000})
    void aLongKeyIsWholeInItsRowAndOnItsTopic(int length) {
        String key = "A".repeat(length);
        engine.run("CREATE TABLE v AS SELECT b, COUNT(*) AS n FROM s GROUP BY b");
        Stream.of(key, key, key.substring(4) + "BBBB")
                .forEach(each -> engine.put("s", null, "{\"b\":\"" + each + "\"}"));
        inBothLayers(() -> {
            assertThat(engine.rows("V")).hasSize(2).startsWith("{'B':'" + key + "','N':2}");
            ViewRow row = engine.layers().rows("V", "world").get(0);
            assertThat(row.key().length()).isLessThan(7000);
            assertThat(engine.relations().encoders().stream()
                            .filter(view -> view.view().equals("V"))
                            .findFirst()
                            .orElseThrow()
                            .key(row))
                    .isEqualTo(new byte[length / 4 * 3]);
        });
    }
}
