package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Header;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.lower.Searches;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.Types;
import dev.turnout.storage.control.Search;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Offsets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a registry on loopback. The bytes are worked out from each format's specification. */
class RegistryTest {
    private static final String INT_N = "{'type':'record','name':'R','fields':[{'name':'n','type':'int'}]}";
    private static final String INT_M =
            "{'type':'record','name':'R','fields':[{'name':'m','type':'int'},{'name':'n','type':'int'}]}";
    private static final String ORDER = """
        syntax = "proto3"; package shop;
        import "money.proto"; import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
        message Order {
          int64 id = 1; repeated sint32 xs = 2; map<string, uint32> tags = 3; State state = 4; bank.Money price = 5;
          google.protobuf.Timestamp at = 6; google.protobuf.StringValue note = 7; optional bool gift = 8 [(unknown.option) = true];
          enum State { NEW = 0; PAID = 1; }
          message Line { string id = 1; }
        }""";

    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final AtomicInteger refusals = new AtomicInteger();
    private final InMemory host = new InMemory();
    private HttpServer server;
    private Secret url;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", call -> {
            String path = call.getRequestURI().getPath();
            if (call.getRequestMethod().equals("POST")) {
                answers.put("/schemas/ids/9", new String(call.getRequestBody().readAllBytes(), UTF_8));
                answers.put(path, "{\"id\":9}");
            }
            int refused = refusals.getAndUpdate(left -> Math.max(0, left - 1));
            call.sendResponseHeaders(
                    path.startsWith("/down") || refused == 1
                            ? 503
                            : refused > 0 ? 429 : answers.containsKey(path) ? 200 : 404,
                    0);
            call.getResponseBody()
                    .write(answers.getOrDefault(path, "{\"error_code\":40403}").getBytes(UTF_8));
            call.close();
        });
        server.start();
        String address = "http://127.0.0.1:" + server.getAddress().getPort();
        url = new Secret(address + "/down, " + address);
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void register(String type, String schema, Map<?, ?>... references) {
        String entry = Json.write(
                Map.of("id", 1, "schemaType", type, "schema", schema.replace('\'', '"'), "references", references));
        Stream.of("/schemas/ids/1", "/subjects/t-value/versions/latest", "/schemas/guids/" + new UUID(0, 1))
                .forEach(path -> answers.put(path, entry));
    }

    private Declared declare(String statement) {
        new Script(
                        Settings.of(
                                SettingsLoader.load(List.of(), Map.of("TURNOUT_SQL_SCHEMA_REGISTRY", url.reveal()))),
                        host)
                .run(ScriptParser.parse(statement));
        return new Relations(host.catalogue(), url).declared("T").orElseThrow();
    }

    private static Envelope message(long offset, String hex, Header... headers) {
        return new Envelope(
                Envelope.DECLARED,
                "t",
                0,
                0,
                offset,
                0,
                null,
                HexFormat.of().parseHex(hex.replace(" ", "")),
                List.of(headers));
    }

    private static String row(Declared stream, Envelope message) {
        return stream.read(message).get(0).row().toJson(stream.columns()).replace('"', '\'');
    }

    private static String rewritten(Declared stream, String row) {
        return row(
                stream,
                message(
                        0,
                        HexFormat.of()
                                .formatHex(stream.message(Json.exact(row.replace('\'', '"')), null)
                                        .value())));
    }

    @Test
    void protobufGivesItsColumnsAndItsValues() {
        answers.put(
                "/subjects/money/versions/2",
                Json.write(
                        Map.of("schema", "syntax = \"proto3\"; package bank; message Money { fixed64 cents = 1; }")));
        register("PROTOBUF", ORDER, Map.of("name", "money.proto", "subject", "money", "version", 2));
        Declared orders = declare("CREATE STREAM t WITH (KAFKA_TOPIC='t')");
        assertThat(Types.name(orders.columns()))
                .isEqualTo(
                        "STRUCT<ID BIGINT, XS ARRAY<INT>, TAGS MAP<STRING, BIGINT>, STATE STRING, PRICE STRUCT<CENTS DECIMAL(20,0)>, AT TIMESTAMP, NOTE STRING, GIFT BOOLEAN>");
        String whole =
                "{'ID':150,'XS':[-1,1],'TAGS':{'a':4294967295},'STATE':'PAID','PRICE':{'CENTS':18446744073709551615},'AT':'1970-01-01T00:00:01Z','NOTE':'','GIFT':false}";
        assertThat(
                        row(
                                orders,
                                message(
                                        0,
                                        "00 00000001 00 089601 12020102 1a09 0a0161 10ffffffff0f 2001 2a09 09ffffffffffffffff 32020801 3a00 4000 7801")))
                .isEqualTo(whole);
        assertThat(row(orders, message(0, "00 00000001 00")))
                .isEqualTo("{'ID':0,'XS':[],'TAGS':{},'STATE':'NEW','PRICE':null,'AT':null,'NOTE':null,'GIFT':null}");
        assertThat(row(orders, message(0, "00 00000001 040000 0a0137")))
                .as("the first message's first")
                .startsWith("{'ID':7,'XS':null");
        assertThat(rewritten(orders, whole)).isEqualTo(whole);
        assertThatThrownBy(() -> orders.read(message(0, "00 00000001 00 1a7f")))
                .isInstanceOf(UnreadableException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"AVRO", "PROTOBUF", "JSON_SR"})
    void whatIsWrittenHasASchemaThatGivesTheSameColumnsAndValues(String format) {
        Declared stream = declare(
                "CREATE STREAM t (a INT, b DECIMAL(6, 2), c DATE, d TIME, e TIMESTAMP, f BYTES, g ARRAY<STRUCT<h DOUBLE>>, i MAP<STRING, BOOLEAN>, j STRING) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='"
                        + format + "')");
        String row =
                "{'A':0,'B':-1.50,'C':'1969-12-31','D':'01:02:03.004','E':'1969-12-31T23:59:59.999Z','F':'/w==','G':[{'H':0.5}],'I':{'k':true},'J':null}";
        assertThat(rewritten(stream, row)).isEqualTo(row);
        assertThat(declare("CREATE OR REPLACE STREAM t WITH (KAFKA_TOPIC='t', VALUE_SCHEMA_ID=9)")
                        .columns())
                .isEqualTo(stream.columns());
    }

    @Test
    void aJsonSchemaSaysWhatItsNumbersCount() {
        register(
                "JSON",
                "{'type':'object','properties':{'at':{'oneOf':[{'type':'null'},{'$ref':'#/definitions/t'}]}},'definitions':{'t':{'type':'integer','title':'io.debezium.time.MicroTimestamp'}}}");
        assertThat(row(
                        declare("CREATE STREAM t WITH (KAFKA_TOPIC='t', VALUE_FORMAT='JSON_SR')"),
                        message(0, "0000000001" + HexFormat.of().formatHex("{\"at\":1000}".getBytes(UTF_8)))))
                .isEqualTo("{'AT':'1970-01-01T00:00:00.001Z'}");
    }

    @Test
    void aHeaderMayNameTheSchemaAndRefusalsAreTriedAgain() {
        register(
                "AVRO",
                "{'type':'record','name':'R','fields':[{'name':'m','type':{'type':'array','items':{'type':'record','name':'MapEntry','fields':[{'name':'key','type':'int'},{'name':'value','type':'int'}]}}}]}");
        Declared stream = declare("CREATE STREAM t WITH (KAFKA_TOPIC='t')");
        refusals.set(5);
        assertThat(row(
                        stream,
                        message(
                                0,
                                "02 0204 00",
                                new Header("__value_schema_id", HexFormat.of().parseHex("01" + "0".repeat(31) + "1")))))
                .isEqualTo("{'M':{'1':2}}");
        assertThat(refusals).hasValue(0);
        assertThat(rewritten(stream, "{'M':{'3':4}}")).isEqualTo("{'M':{'3':4}}");
    }

    @Test
    void historyOutlivesARegistryThatIsResetOrGone() {
        register("AVRO", INT_N);
        Declared stream = declare("CREATE STREAM t (n INT) WITH (KAFKA_TOPIC='t', VALUE_FORMAT='AVRO')");
        Search search = Searches.of(host.catalogue(), url).get(0);
        LongFunction<Cut> cut = end -> new Cut(
                new Offsets(Map.of("t", Map.of(0, end))), Map.of("t", new Cut.Topic(Envelope.DECLARED, "id", 0)));
        Envelope old = message(0, "0000000001 02");
        search.follow("t", Set.copyOf(search.leads(old)), Cut.START, cut.apply(1));

        register("AVRO", INT_M);
        assertThatThrownBy(() -> stream.read(message(2, "0000000001 0406")))
                .isInstanceOf(TurnoutException.class)
                .hasMessageContaining("reset");
        search.follow("t", Set.of(), cut.apply(1), cut.apply(3));
        for (Declared reader : List.of(
                stream,
                new Relations(host.catalogue(), new Secret("")).declared("T").orElseThrow())) {
            assertThat(Stream.of(
                                    old,
                                    message(1, "0000000001 04"),
                                    message(2, "0000000001 0406"),
                                    message(3, "0000000001 0408"))
                            .map(each -> row(reader, each)))
                    .containsExactly("{'N':1}", "{'N':2}", "{'N':3}", "{'N':4}");
            assertThatThrownBy(() -> reader.read(message(3, "0000000001 04"))).isInstanceOf(UnreadableException.class);
        }
    }
}
