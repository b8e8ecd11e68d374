package dev.turnout.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics as Debezium writes them with its default settings. The encodings are those of its reference. */
class ChangeStreamsTest {
    private static InMemory table(String columns) {
        return new InMemory()
                .run("CREATE TABLE t (" + columns + ") WITH (KAFKA_TOPIC='t', FORMAT='JSON');"
                        + "CREATE TABLE v AS SELECT * FROM t");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static List<String> rejects(InMemory engine) {
        return engine.layers().rows("_rejects", "world").stream()
                .map(row -> row.columns().path("reason").asText())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DECIMAL(9, 2) | 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'} | '/wY=' | -2.50
            DOUBLE | 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'1'} | 'AQE=' | 25.7
            DECIMAL(9, 2) | 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'} | 1.25 | 1.25
            INT | 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'0'} | '1234' | -2658824
            DECIMAL(9, 3) | 'name':'io.debezium.data.VariableScaleDecimal' | {'scale':3,'value':'Bw=='} | 0.007
            TIMESTAMP | 'name':'io.debezium.time.Date' | 31 | '1970-02-01T00:00:00Z'
            INT | 'name':'io.debezium.time.Date' | 31 | 31
            DATE | 'name':'io.debezium.time.Timestamp' | 86400001 | '1970-01-02'
            TIMESTAMP | 'name':'io.debezium.time.MicroTime' | 60000001 | '1970-01-01T00:01:00.000001Z'
            TIMESTAMP | 'name':'io.debezium.time.NanoTimestamp' | -1 | '1969-12-31T23:59:59.999999Z'
            TIMESTAMP | 'type':'string' | '2026-03-01T02:00:00.000123+02:00' | '2026-03-01T00:00:00.000123Z'
            ARRAY<DATE> | 'items':{'name':'org.apache.kafka.connect.data.Timestamp'} | [0] | ['1970-01-01']
            MAP<STRING, DATE> | 'keys':{},'values':{'name':'io.debezium.time.Timestamp'} | [[7,1]] | {'7':'1970-01-01'}
            """)
    void theSchemaSaysWhatAValueMeans(String type, String schema, String value, String expected) {
        InMemory engine = table("id INT PRIMARY KEY, x " + type)
                .put(
                        "t",
                        1,
                        json("{'schema':{'fields':[{'field':'after','fields':[{'field':'x'," + schema
                                + "}]}]},'payload':{'op':'c','after':{'id':1,'x':" + value + "}}}"));
        assertThat(engine.rows("V")).containsExactly("{'ID':1,'X':" + expected + "}");
    }

    @Test
    void anUnchangedLargeValueKeepsTheEarlierOneInAnyOrderOfReading() {
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(seed);
            InMemory engine = table("id INT PRIMARY KEY, a STRING, b STRING");
            Map<Integer, String[]> database = new TreeMap<>();
            for (int step = 0; step < 30; step++) {
                int id = random.nextInt(4);
                if (random.nextInt(6) == 0) {
                    database.remove(id);
                    engine.put("t", id, null);
                    continue;
                }
                String[] row = database.computeIfAbsent(id, key -> new String[2]);
                String[] sent = {"__debezium_unavailable_value", "__debezium_unavailable_value"};
                for (int column = 0; column < 2; column++) {
                    if (random.nextBoolean()) {
                        sent[column] = "v" + step;
                        row[column] = sent[column];
                    }
                }
                engine.put(
                        "t",
                        id,
                        json("{'op':'u','after':{'id':%d,'a':'%s','b':'%s'}}".formatted(id, sent[0], sent[1])));
            }
            List<String> whole = database.entrySet().stream()
                    .filter(row -> row.getValue()[0] != null && row.getValue()[1] != null)
                    .map(row ->
                            "{'ID':%d,'A':'%s','B':'%s'}".formatted(row.getKey(), row.getValue()[0], row.getValue()[1]))
                    .toList();
            for (int pass = 0; pass < 2; pass++) {
                assertThat(engine.rows("V")).as("seed " + seed).containsExactlyInAnyOrderElementsOf(whole);
                assertThat(rejects(engine))
                        .hasSize(database.size() - whole.size())
                        .allMatch(reason -> reason.contains("REPLICA IDENTITY FULL"));
                Collections.shuffle(engine.log(), random);
                engine.update(unchanged -> {});
            }
        }
    }

    @Test
    void aFlattenedRecordMayDelete() {
        InMemory engine = table("id INT PRIMARY KEY, x STRING")
                .put("t", 1, json("{'x':'a','__deleted':'false'}"))
                .put("t", 2, json("{'x':'b','__deleted':'false'}"))
                .put("t", 1, json("{'x':null,'__deleted':'true'}"));
        assertThat(engine.rows("V")).containsExactly("{'ID':2,'X':'b'}");
    }

    @Test
    void aDocumentOfMongoDbIsText() {
        InMemory engine = table("`_id` STRING PRIMARY KEY, n BIGINT, seen TIMESTAMP");
        for (String id : List.of("a1", "b2")) {
            engine.put(
                    "t",
                    json("{'id':'{\\'$oid\\':\\'" + id + "\\'}'}"),
                    json("{'op':'c','after':'{\\'_id\\':{\\'$oid\\':\\'" + id
                            + "\\'},\\'n\\':{\\'$numberLong\\':\\'7\\'},\\'seen\\':{\\'$date\\':1000}}'}"));
        }
        engine.put("t", json("{'id':'{\\'$oid\\':\\'a1\\'}'}"), json("{'op':'d','before':null,'after':null}"));
        assertThat(engine.rows("V")).containsExactly("{'_id':'b2','N':7,'SEEN':'1970-01-01T00:00:01Z'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'op':'x','before':null,'after':null} | c, u, d
            {'op':'u','before':null,'after':null} | the whole row
            """)
    void aChangeThatCannotBeAppliedIsListed(String value, String cause) {
        InMemory engine = table("id INT PRIMARY KEY, x STRING").put("t", 1, json(value));
        assertThat(engine.rows("V")).isEmpty();
        assertThat(rejects(engine)).singleElement().asString().contains(cause);
    }
}
