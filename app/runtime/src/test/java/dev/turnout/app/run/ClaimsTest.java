package dev.turnout.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.app.assembly.Standard;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.ingest.Claim;
import dev.turnout.ingest.Item;
import dev.turnout.sql.Script;
import dev.turnout.sql.offline.MemoryLog;
import dev.turnout.sql.parse.ScriptParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClaimsTest {
    private static final Settings SETTINGS = Settings.of(SettingsLoader.load(List.of(), Map.of()));
    private static final MemoryLog LOG = new MemoryLog(Standard.plan(SETTINGS), line -> {});

    static {
        new Script(SETTINGS, LOG)
                .run(ScriptParser.parse("CREATE TABLE t (id INT PRIMARY KEY, w STRING) WITH (KAFKA_TOPIC='words')"));
    }

    private static Outgoing message(Claim claim, String json) {
        return ((Item.Routed) claim.of(json.replace('\'', '"').getBytes(UTF_8)).orElseThrow()).message();
    }

    @Test
    void aMessageKeepsItsTimeAndTakesItsTopicsFormats() {
        Claim claim = Claims.messages(LOG.catalogue(), SETTINGS, LOG.java().topics());
        Outgoing tombstone = message(claim, "{'topic':'words','key':258,'value':null,'timestamp':1500}");
        assertThat(tombstone.key()).containsExactly(0, 0, 1, 2);
        assertThat(tombstone.value()).isNull();
        assertThat(tombstone.timestamp()).isEqualTo(1500);
        assertThatThrownBy(() -> message(claim, "{'topic':'wrods','value':{}}"))
                .hasMessage("no stream or table is declared over the topic wrods");
        assertThatThrownBy(() -> message(claim, "{'topic':'words','key':1}"))
                .hasMessageStartingWith("value is missing");
    }

    @Test
    void aRowGivesItsKeyAndKeepsTheFieldsThatAreNotDeclared() {
        Claim claim = Claims.rows("t", LOG.catalogue(), SETTINGS, line -> {});
        Outgoing row = message(claim, "{'ID':'1','later':0.10}");
        assertThat(row.key()).containsExactly(0, 0, 0, 1);
        assertThat(row.value()).asString(UTF_8).contains("\"later\":0.10");
        assertThatThrownBy(() -> message(claim, "{'w':'a'}")).hasMessage("a record of a table needs a key");
    }

    @Test
    void aLineOfKcatHasItsJsonAsText() {
        Claim claim = Claims.messages(LOG.catalogue(), SETTINGS, LOG.java().topics());
        Outgoing row = message(claim, "{'topic':'words','ts':1500,'key':'258','payload':'{\\'w\\':\\'a\\'}'}");
        assertThat(row.key()).containsExactly(0, 0, 1, 2);
        assertThat(row.value()).asString(UTF_8).isEqualTo("{\"w\":\"a\"}");
        assertThat(row.timestamp()).isEqualTo(1500);
        assertThat(message(claim, "{'topic':'words','ts':-1,'key':'1','payload':null}")
                        .value())
                .isNull();
    }

    @Test
    void aRowKeepsTheSchemaThatSaysWhatItsValuesMean() {
        Claim claim = Claims.rows("t", LOG.catalogue(), SETTINGS, line -> {});
        assertThat(message(claim, "{'schema':{'type':'struct'},'payload':{'id':1}}")
                        .value())
                .asString(UTF_8)
                .isEqualTo("{\"schema\":{\"type\":\"struct\"},\"payload\":{\"id\":1}}");
    }

    @Test
    void theConsoleConsumersLinesAreKeysAndValues() throws IOException {
        var claim = (Claim.OfTables) Claims.rows("t", LOG.catalogue(), SETTINGS, line -> {});
        String text = "{\"id\": 1}\t{\"w\": \"a\"}\r\n\r\nCreateTime:1500\t258\tnull\nProcessed a total of 2 messages";
        Claim.Rows rows =
                claim.keyed("f", new ByteArrayInputStream(text.getBytes(UTF_8))).orElseThrow();

        Outgoing row = ((Item.Routed) rows.next().orElseThrow()).message();
        assertThat(row.key()).containsExactly(0, 0, 0, 1);
        assertThat(row.value()).asString(UTF_8).isEqualTo("{\"w\":\"a\"}");
        Outgoing tombstone = ((Item.Routed) rows.next().orElseThrow()).message();
        assertThat(tombstone.key()).containsExactly(0, 0, 1, 2);
        assertThat(tombstone.value()).isNull();
        assertThat(tombstone.timestamp()).isEqualTo(1500);
        assertThat(rows.next().orElseThrow())
                .isInstanceOf(Item.Refused.class)
                .asString()
                .contains("f:4");
        assertThat(rows.next()).isEmpty();
        for (String other : List.of("id\tw\n1\t{}", "{\n\t\"id\": 1\n}", "{\"w\":\t{\"a\": 1}}")) {
            assertThat(claim.keyed("f", new ByteArrayInputStream(other.getBytes(UTF_8))))
                    .as(other)
                    .isEmpty();
        }
    }
}
