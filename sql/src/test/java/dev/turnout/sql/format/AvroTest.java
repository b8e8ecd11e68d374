package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.settings.Secret;
import dev.turnout.storage.control.Findings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a registry on loopback. The bytes are worked out from Avro's specification. */
class AvroTest {
    private static final String MONEY =
            "{'type':'record','name':'Money','fields':[{'name':'sum','type':{'type':'bytes','logicalType':'decimal','precision':20,'scale':2}}]}";
    private static final String ORDER =
            "{'type':'record','name':'Order','fields':[{'name':'price','type':'Money'},{'name':'at','type':{'type':'long','logicalType':'timestamp-micros'}},{'name':'note','type':'string','default':'n'}]}";
    private static final byte[] ONE_ORDER = {0, 0, 0, 0, 7, 4, 0x04, (byte) 0xE2, (byte) 0xD0, 0x0F, 2, 'n'};

    private final List<String> registered = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        String order = Json.write(Map.of(
                "id",
                7,
                "schema",
                ORDER.replace('\'', '"'),
                "references",
                List.of(Map.of("name", "Money", "subject", "money", "version", 1))));
        Map<String, String> answers = Map.of(
                "/schemas/ids/7",
                order,
                "/subjects/orders-value/versions/latest",
                order,
                "/subjects/money/versions/1",
                Json.write(Map.of("schema", MONEY.replace('\'', '"'))),
                "/subjects/orders-key/versions",
                "{\"id\":9}");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", call -> {
            String path = call.getRequestURI().getPath();
            if (call.getRequestMethod().equals("POST")) {
                registered.add(Json.object(new String(call.getRequestBody().readAllBytes(), UTF_8))
                        .path("schema")
                        .asText());
            }
            call.sendResponseHeaders(answers.containsKey(path) ? 200 : 404, 0);
            call.getResponseBody()
                    .write(answers.getOrDefault(
                                    path,
                                    path.startsWith("/schemas/") ? "{\"error_code\":40403}" : "{\"error_code\":404}")
                            .getBytes(UTF_8));
            call.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Serde serde(String side, String columns, String path) {
        return new Serde(
                new Serde.Format(Serde.Kind.AVRO, side.equals("value"), ',', true),
                StructType.fromDDL(columns),
                "orders-" + side,
                new Secret("http://127.0.0.1:" + server.getAddress().getPort() + path),
                new Findings());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        STRING         | TIMESTAMP | {"price":{"sum":"12.50"},"at":"1970-01-01T00:00:00.001Z"}
        DOUBLE         | BIGINT    | {"price":{"sum":12.5},"at":1000}
        DECIMAL(20, 2) | DATE      | {"price":{"sum":12.50},"at":"1970-01-01"}
        """)
    void logicalTypesAreReadThroughAReference(String sum, String at, String row) {
        Serde serde = serde("value", "price STRUCT<sum: " + sum + ">, at " + at, "");
        assertThat(Json.plainly(Typed.toJson(
                        Typed.fromJson(new JsonTree(serde.decode(ONE_ORDER), ""), serde.columns()), serde.columns())))
                .isEqualTo(row);
    }

    @Test
    void aValueTakesTheSubjectsOwnSchemaAndAKeyIsPlain() {
        assertThat(serde("value", "PRICE STRUCT<SUM: DECIMAL(20, 2)>, AT TIMESTAMP", "")
                        .encode(Json.exact("{\"price\":{\"sum\":12.5},\"at\":1}")))
                .isEqualTo(ONE_ORDER);
        assertThat(serde("key", "id STRING", "").encode(Json.object("{\"id\":\"a\"}")))
                .containsExactly(0, 0, 0, 0, 9, 2, 'a');
        assertThat(registered).containsExactly(Schema.create(Schema.Type.STRING).toString());
    }

    @Test
    void anUnknownIdIsARejectAndAWrongUrlAnError() {
        assertThatThrownBy(() -> serde("value", "a INT", "").decode(new byte[] {0, 0, 0, 0, 8}))
                .isInstanceOf(UnreadableException.class);
        assertThatThrownBy(() -> serde("value", "a INT", "/elsewhere").decode(ONE_ORDER))
                .isInstanceOf(TurnoutException.class)
                .hasMessageContaining("404");
    }
}
