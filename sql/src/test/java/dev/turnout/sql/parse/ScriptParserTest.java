package dev.turnout.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.core.TurnoutException;
import dev.turnout.storage.control.Catalogue;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScriptParserTest {
    private static final String SCRIPT = """
            CREATE TABLE bike-docks(_key.id int, free int, place.town string) FORMAT (json, avro); -- a comment; with a semicolon
            INSERT INTO bike-docks(_key.id, free, place.town) VALUES (1, 2, 'it''s; (odd'), (2, -1, NULL);
            SET commit.interval.ms='1000';
            insert into by-town select table count(*) as docks, /* from here */ sum(free) from_where
            from bike-docks where free > 0 group by place.town, free % 2 having docks > 1;
            SHOW VIEWS; DESCRIBE by-town; DELETE FROM bike-docks WHERE _key.id = 1; SELECT * FROM by-town LIMIT 3; DROP VIEW by-town
            """;

    private static final String KSQL = """
    CREATE STREAM s (k STRING KEY, "p" STRUCT<a DECIMAL(4, 2), b ARRAY<INT>>) \\
    WITH (KAFKA_TOPIC='s', PARTITIONS=2);
    CREATE OR REPLACE TABLE v AS SELECT CAST(x."p"->a AS VARCHAR) c, STRUCT(a := ARRAY[1]) d FROM s x LEFT JOIN t ON x.k = t.k
    WINDOW HOPPING (SIZE 2 HOURS, ADVANCE BY 1 HOUR) WHERE k != 'it''s' GROUP BY 1 EMIT CHANGES; EXPLAIN v
    """;

    @Test
    void clausesAreSplitOutsideQuotesAndComments() {
        List<SqlStatement> statements = ScriptParser.parse(SCRIPT);
        assertThat(statements).hasSize(9);
        assertThat(((SqlStatement.InsertValues) statements.get(1)).rows().get(0).get(2))
                .isEqualTo(new Fragment("'it''s; (odd'", 2, 65));
        assertThat(((SqlStatement.DefineView) statements.get(3)).stored())
                .isEqualTo(new Catalogue.UserView(
                        "by-town",
                        List.of("count(*) as docks", "sum(free) from_where"),
                        "bike-docks",
                        "free > 0",
                        List.of("place.town", "free % 2"),
                        "docks > 1"));
    }

    @Test
    void anErrorGivesLineColumnAndCause() {
        assertThatThrownBy(() -> ScriptParser.parse("SHOW TABLES;\n  DROP TOPIC t"))
                .hasMessage("line 2, column 8: expected STREAM, TABLE, VIEW or TYPE, found \"TOPIC\"");
        assertThatThrownBy(() -> ScriptParser.parse("DELETE FROM t WHERE " + "(".repeat(100_000)))
                .hasMessageContaining("64 levels");
    }

    @Test
    void mutatedScriptsParseOrFailWithAPlace() {
        Random random = new Random(1);
        String signs = "(),;'\"`\\-/*\n .=\0é😀";
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder script = new StringBuilder(round % 2 == 0 ? SCRIPT : KSQL);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(script.length());
                script.replace(
                        at,
                        at + random.nextInt(random.nextInt(20) == 0 ? 500 : 4),
                        String.valueOf(signs.charAt(random.nextInt(signs.length()))));
            }
            try {
                ScriptParser.parse(script.toString());
            } catch (TurnoutException e) {
                assertThat(e.getMessage()).containsPattern("^line [1-9]\\d*, column [1-9]\\d*: \\S");
                refused++;
            }
        }
        assertThat(refused).isBetween(5000, 19_900);
    }
}
