package dev.turnout.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real clients, each skipped where it is not installed. */
class ClientsTest {
    private static Port port;

    @BeforeAll
    static void start() throws IOException {
        port = Port.shop(Map.of("http.token", "sesame"));
    }

    @AfterAll
    static void stop() {
        port.close();
    }

    private static String output(String... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "PGHOST",
                        "127.0.0.1",
                        "PGPORT",
                        Integer.toString(port.number),
                        "PGUSER",
                        "turnout",
                        "PGDATABASE",
                        "turnout",
                        "PGPASSWORD",
                        "sesame",
                        "LC_ALL",
                        "C.UTF-8"));
        return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
    \\dt # public|stock|table|turnout public|worth|table|turnout
    \\d worth # name|text||| total|numeric(32,2)|||
    \\d+ worth # total|numeric(32,2)
    \\dn # public|turnout
    \\l # turnout|turnout|UTF8
    \\du # turnout
    \\copy (SELECT name, tags FROM stock ORDER BY id DESC LIMIT 2) TO STDOUT WITH (FORMAT csv, HEADER) # name,tags "té ""n"" l'eau","{""a b"",""NULL"",NULL,c}" pot,
    \\copy worth (total) TO STDOUT # 12345678901234567890.50 7.00 -0.05
    SELECT COUNT(*), MAX(s.price) top, 1 + 1, s.sold::text FROM stock s WHERE sold GROUP BY sold # count|top|?column?|sold 1|12345678901234567890.50|2|true
    SELECT seen, weight, 1e20, extract(epoch FROM seen) FROM stock WHERE sold # 2026-03-01 10:00:00.000123+00|0.25|1e+20|1772359200.000123
    """)
    void psql(String command, String expected) throws IOException {
        assumeTrue(output("sh", "-c", "command -v psql").contains("psql"), "psql is not on PATH");
        assertThat(output("psql", "-X", "-A", "-c", command).replace('\n', ' '))
                .contains(expected)
                .doesNotContain("ERROR");
    }

    @Test
    void psycopgAndPandasThroughSqlAlchemy() throws Exception {
        String python = Objects.requireNonNullElse(System.getenv("PYTHON"), "python3");
        assumeTrue(
                output("sh", "-c", "\"$0\" -c 'import psycopg, psycopg2, pandas, sqlalchemy'", python)
                        .isEmpty(),
                "psycopg, psycopg2, pandas or SQLAlchemy is not installed");
        assertThat(output(
                        python,
                        Path.of(getClass().getResource("/clients.py").toURI()).toString()))
                .isEqualTo("all is as expected\n");
    }
}
