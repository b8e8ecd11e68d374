package dev.turnout.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.turnout.api.Extension;
import dev.turnout.api.SqlFunction;
import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.Json;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.view.ViewRow;
import dev.turnout.sql.offline.Case;
import dev.turnout.sql.offline.CaseRunner;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The cases that are data: those in {@code resources/cases}, and those in the shared folder if that is there. */
class CasesTest {
    private static final String ONE_ROW = """
            CREATE STREAM s (seven INT, zero INT, big INT, nothing INT, most BIGINT, least BIGINT, x DOUBLE, huge DOUBLE,
              price DECIMAL(6, 2), fine DECIMAL(38, 18), word STRING, padded STRING, xs ARRAY<INT>,
              place STRUCT<lat DOUBLE, lon DOUBLE>, moment TIMESTAMP) WITH (KAFKA_TOPIC='s');
            """;
    private static final String ROW = """
            {"seven": 7, "zero": 0, "big": 100000, "most": 9223372036854775807, "least": -9223372036854775808,
             "x": 12.345, "huge": 1e308, "price": 19.99, "fine": "0.0000002", "word": "tea", "padded": "\\ttea\\n",
             "xs": [10, 20, 30], "place": {"lat": 1, "lon": 2}, "moment": 253402214400000}""";

    /** Each line's two sides. */
    private static List<String[]> cases(String name) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/cases", name)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> new String[] {
                    line.substring(0, line.lastIndexOf(" => ")), line.substring(line.lastIndexOf(" => ") + 4)
                })
                .toList();
    }

    @TestFactory
    Stream<DynamicTest> anExpressionInAView() throws IOException {
        return cases("expressions.txt").stream()
                .map(each -> dynamicTest(each[0], () -> {
                    InMemory engine = new InMemory()
                            .run(ONE_ROW + "CREATE STREAM v AS SELECT " + each[0] + " AS r FROM s")
                            .put("s", null, ROW);
                    String[] outcome = each[1].split("fails ");
                    assertThat(engine.layers().rows("V", "world"))
                            .as(each[0])
                            .extracting(ViewRow::json)
                            .containsExactly("{\"R\":" + value(each) + "}");
                    assertThat(engine.rejects("V"))
                            .as(each[0])
                            .hasSize(outcome.length - 1)
                            .allMatch(reason -> reason.contains(outcome[1]));
                }));
    }

    private static String value(String[] each) {
        return each[1].startsWith("fails") ? "null" : each[1].split(" fails ")[0];
    }

    @Test
    void anExpressionMeansTheSameInAOneOff() throws IOException {
        List<String[]> cases = cases("expressions.txt");
        InMemory engine = new InMemory().run(ONE_ROW).put("s", null, ROW);
        engine.run(IntStream.range(0, cases.size())
                .mapToObj(i -> cases.get(i)[0] + " AS c" + i)
                .collect(joining(", ", "SELECT ", " FROM s")));
        assertThat(IntStream.range(0, cases.size())
                        .mapToObj(i -> cases.get(i)[0] + " => "
                                + Json.plainly(engine.printed.get(0).get("c" + i))))
                .containsExactlyElementsOf(cases.stream()
                        .map(each -> each[0] + " => " + value(each))
                        .toList());
        assertThat(engine.said).anyMatch(failure -> failure.contains("zero"));
    }

    @Test
    void aHistogramFollowsItsTable() {
        InMemory engine = new InMemory()
                .run("CREATE TABLE t (k STRING PRIMARY KEY, w STRING) WITH (KAFKA_TOPIC='t');"
                        + "CREATE TABLE v AS SELECT HISTOGRAM(w) AS h FROM t");
        List.of("1b", "2a", "3c", "3b")
                .forEach(row -> engine.put("t", row.charAt(0), "{\"w\":\"" + row.charAt(1) + "\"}"));
        assertThat(engine.rows("V")).containsExactly("{'H':{'a':1,'b':2}}");
    }

    @Test
    void explainNamesAComputedGroup() {
        InMemory engine =
                new InMemory().run(ONE_ROW + "EXPLAIN SELECT LEN(word) AS letters, COUNT(*) FROM s GROUP BY LEN(word)");
        assertThat(engine.printed).anyMatch(step -> step.path("does").asText().equals("LETTERS"));
    }

    @TestFactory
    Stream<DynamicTest> aRefusalNamesItsPlace() throws IOException {
        return cases("refusals.txt").stream()
                .map(each -> dynamicTest(each[0], () -> {
                    String[] expected = each[1].split(" \\| ");
                    assertThatThrownBy(() -> new InMemory().run("""
                    CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='s');
                    CREATE TABLE t (k INT PRIMARY KEY, n INT, w STRING) WITH (KAFKA_TOPIC='t'); CREATE TABLE v AS
                    """ + each[0]))
                            .as(each[0])
                            .hasMessageStartingWith("line 3, column " + (each[0].indexOf(expected[0]) + 1) + ": ")
                            .hasMessageContaining(expected[1]);
                }));
    }

    private static final CaseRunner RUNNER = new CaseRunner(
            InMemory.SETTINGS, new InMemory().java(), (sql, inJava) -> new Flow(Extensions.of(BuiltIn.PLAIN), sql));

    private static Stream<DynamicTest> casesIn(Path... files) {
        return Case.read(List.of(files)).stream()
                .map(each -> dynamicTest(each.name(), () -> assertThat(RUNNER.run(each))
                        .as(each.name())
                        .isEqualTo(new CaseRunner.Outcome(List.of(), false))));
    }

    @TestFactory
    Stream<DynamicTest> theScriptsGiveTheirRows() {
        return casesIn(
                Path.of("src/test/resources/cases/dialect.json"),
                Path.of("src/test/resources/cases/changes.json"),
                Path.of("../examples/shop/cases.json"));
    }

    @TestFactory
    Stream<DynamicTest> theSharedCases() {
        Path folder = Path.of(System.getProperty("turnout.home"), "../shared/data/sql");
        assumeTrue(Files.exists(folder), "../shared/data is absent");
        return casesIn(folder.resolve("expressions.jsonl"), folder.resolve("topics.jsonl"));
    }

    @Test
    void aCaseThatFailsShowsTheDifference() {
        Case wrong = new Case(
                "wrong",
                "CREATE TABLE v AS SELECT * FROM VALUES (1), (2), (2) AS t (n)",
                Json.exact("{\"rows\": [{\"n\": 2}, {\"n\": 1.0}, {\"n\": 3}]}"),
                false);
        assertThat(RUNNER.run(wrong).faults())
                .containsExactly("V lacks 1 rows (-), and has 1 others (+):", "- {\"n\":3}", "+ {\"N\":2}");
    }

    @Test
    void anExtensionsFunctionMeansTheSameInAViewAndInAOneOff() {
        InMemory engine = new InMemory(Extensions.of(new Repeating()))
                .run(
                        ONE_ROW
                                + "CREATE STREAM v AS SELECT TIMES(word, 2) AS a, TIMES(word, -1) AS b, TIMES(NULL, 1) AS c, TIMES('a', 2) AS d FROM s")
                .put("s", null, ROW);
        assertThat(engine.rows("V")).containsExactly("{'A':'teatea','B':null,'C':null,'D':'aa'}");
        assertThat(engine.rejects("V")).singleElement().asString().contains("negative");
        assertThat(engine.run("SELECT times(word, 2) AS a FROM s").printed)
                .containsExactly(Json.object("{\"a\":\"teatea\"}"));
    }

    private record Repeating() implements Extension, Serializable {
        @Override
        public List<SqlFunction> functions() {
            return List.of(SqlFunction.of("times", String.class, Integer.class, String.class, String::repeat));
        }
    }

    @Test
    void aTopicsMessagesSuggestADeclaration() {
        InMemory engine = new InMemory()
                .put("shop.orders", "{\"id\":1}", "{\"at\":\"2026-01-02T03:04:05Z\",\"sum\":1,\"tags\":[\"a\"]}")
                .put("shop.orders", "{\"id\":2}", "{\"sum\":2.5,\"two words\":{\"ok\":true}}")
                .put("shop.orders", "{\"id\":1}", null);
        assertThat(engine.run("DESCRIBE TOPIC 'shop.orders'")
                        .printed
                        .get(0)
                        .path("declaration")
                        .asText())
                .isEqualTo(
                        "CREATE TABLE ORDERS (ID BIGINT PRIMARY KEY, AT TIMESTAMP, SUM DOUBLE, TAGS ARRAY<STRING>, `TWO WORDS` STRUCT<OK BOOLEAN>) WITH (FORMAT = 'JSON', KAFKA_TOPIC = 'shop.orders');");
    }
}
