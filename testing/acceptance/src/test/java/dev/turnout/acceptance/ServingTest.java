package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.local.Ports;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.builtin.RecordKind;
import dev.turnout.core.Json;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.engine.Sparks;
import dev.turnout.examples.WordCount;
import dev.turnout.serving.http.Api;
import dev.turnout.storage.handover.Layer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The API, and what else reads a running pipeline. */
class ServingTest {
    private static final String HOSTILE = "<script>document.title='hacked'</script><img src=x onerror=alert(1)>";
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static Pipeline pipeline;
    private static String url;

    @BeforeAll
    static void start() {
        pipeline = new Pipeline(
                "serving",
                Map.of(
                        "horizon",
                        "36500d",
                        "http.allowed-origins",
                        "https://app.example",
                        "speed.stall-timeout",
                        "4s",
                        "http.metrics.views",
                        "events/country:MN,mistyped"));
        url = pipeline.deployment.settings().http().url();
        pipeline.send(List.of(event("hostile", HOSTILE, 7), event("formula", "=1+1", 5)));
    }

    private static String event(String id, String name, int yes) {
        return Json.write(Map.of(
                "id",
                id,
                "name",
                name,
                "yes_rsvp_count",
                yes,
                "group",
                Map.of("country", "mn", "city", HOSTILE, "lat", 47.9, "lon", 106.9)));
    }

    @AfterAll
    static void stop() {
        pipeline.close();
    }

    private static HttpResponse<String> call(String method, String address, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(address)).method(method, HttpRequest.BodyPublishers.noBody());
        return HTTP.sendAsync(
                        (headers.length == 0 ? request : request.headers(headers)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @Test
    void routesAnswerAndErrorsNameTheirCause() {
        ObjectNode answer = Json.object(call("GET", url + "/api/views/events?scope=country:mn&key=hostile")
                .body());
        assertThat(answer.path("generation").asLong()).isPositive();
        assertThat(answer.at("/rows/0/rsvps_count").asInt()).isEqualTo(7);
        assertThat(call("GET", url + "/api/views/events?scope=country:MN&format=csv")
                        .body())
                .contains("formula,'=1+1,");
        assertThat(call("GET", url + "/metrics").body())
                .containsPattern("\nturnout_lag_records \\d+\n")
                .contains(
                        "turnout_records_total{topic=\"serving_events\"}",
                        "\nturnout_view{view=\"events\",scope=\"country:MN\",key=\"hostile\",column=\"rsvps_count\"} 7\n",
                        "\nturnout_view_readable{view=\"mistyped\",scope=\"world\"} 0\n");
        Map.of(
                        "/api/views/nothing",
                        404,
                        "/api/views/events?top=0",
                        400,
                        "/api/views/countries?scope=lang:en",
                        400,
                        "/api/views/keywords?window=1h",
                        400,
                        "/api/batch",
                        405,
                        "/Api.class",
                        404)
                .forEach((path, status) -> {
                    HttpResponse<String> refusal = call("GET", url + path);
                    assertThat(refusal.statusCode()).as(path).isEqualTo(status);
                    assertThat(Json.object(refusal.body()).path("error").asText())
                            .isNotBlank();
                });
        assertThat(call("POST", url + "/api/batch", "Origin", "https://elsewhere.example")
                        .statusCode())
                .isEqualTo(403);
        assertThat(Json.object(call("GET", url + "/api/openapi.json").body())
                        .path("paths")
                        .properties())
                .hasSize(16)
                .filteredOn(
                        route -> route.getValue().has("get") && !route.getKey().matches(".*/(events|changes)"))
                .allSatisfy(route -> assertThat(call("GET", url + route.getKey().replace("{view}", "hashtags"))
                                .statusCode())
                        .isEqualTo(200));
    }

    @Test
    void aTokenGuardsEveryRouteAndCassandraBeingDownIsA503() throws IOException {
        Map<String, Object> down = new HashMap<>(Shared.servers());
        down.putAll(Map.of(
                "cassandra.contact-points", "127.0.0.1:" + Ports.unused().get("http.port"), "http.host", "0.0.0.0"));
        try (Deployment exposed = new Deployment(Shared.directory("exposed"), "exposed", down)) {
            assertThatThrownBy(() -> new Api(
                            exposed.settings(), exposed.cassandra(), exposed.topics(), Map.of(), (query, rows) -> ""))
                    .hasMessageContaining("set http.token");
        }
        down.putAll(Map.of("http.host", "127.0.0.1", "http.token", "sesame"));
        try (Deployment guarded = new Deployment(Shared.directory("guarded"), "guarded", down);
                Api api = new Api(
                        guarded.settings(), guarded.cassandra(), guarded.topics(), Map.of(), (query, rows) -> "")) {
            api.listen();
            String view = guarded.settings().http().url() + "/api/views/events";
            assertThat(call("GET", view, "Authorization", "Bearer wrong").statusCode())
                    .isEqualTo(401);
            HttpResponse<String> answer = call("GET", view, "Authorization", "Bearer sesame");
            assertThat(answer.statusCode()).isEqualTo(503);
            assertThat(answer.body()).contains("Cassandra");
        }
    }

    @Test
    void everyQueryOfTheGrafanaDashboardRuns() throws IOException {
        List<String> queries = Json.object(
                        Files.readString(Shared.HOME.resolve("conf/grafana/dashboards/turnout.json")))
                .findValuesAsText("target");
        pipeline.send(
                List.of(
                        Sender.post("grafana", "en", 1, "chart"),
                        "{\"id\":\"g\",\"name\":\"Chess\"}",
                        "{\"event_id\":\"g\",\"member_id\":1,\"mtime\":1,\"response\":\"yes\",\"group_topics\":[{\"urlkey\":\"games\"}]}"));
        assertThat(queries).hasSize(6).allSatisfy(query -> assertThat(pipeline.deployment
                        .cassandra()
                        .execute(query.replaceAll("\\$\\w+", "world"))
                        .all())
                .isNotEmpty());
    }

    @Test
    void theWordCountExampleCountsAndJoinsOurTopology() throws Exception {
        KafkaSettings kafka = pipeline.deployment.settings().kafka();
        pipeline.deployment.topics().createCompacted(List.of("word-counts"));
        StreamingQuery query = WordCount.start(
                Sparks.session(pipeline.deployment.settings()),
                kafka.bootstrapServers(),
                kafka.topic(RecordKind.EVENTS.label()),
                "word-counts",
                Shared.directory("word-count").resolve("checkpoint").toString(),
                kafka.topologyTopic());
        query.processAllAvailable();
        query.stop();
        assertThat(pipeline.topic("word-counts").stream()
                        .map(record -> new String(record.key(), UTF_8) + " " + new String(record.value(), UTF_8)))
                .contains("hacked 3");
        assertThat(Json.object(call("GET", url + "/api/topology").body()).path("applications"))
                .hasSize(2);
        assertThat(Json.object(call("GET", url + "/api/topology?name=word-count&type=spark_streaming")
                                .body())
                        .at("/applications/0/nodes"))
                .hasSize(5);
    }

    @Test
    void onlyAListedOriginMayReadAndNoneMayPost() {
        assertThat(Stream.of("https://app.example", "https://other.example")
                        .map(origin -> call("GET", url + "/api/views/events", "Origin", origin)
                                .headers()
                                .allValues("Access-Control-Allow-Origin")))
                .containsExactly(List.of("https://app.example"), List.of());
        assertThat(call("OPTIONS", url + "/api/views/events", "Origin", "https://app.example")
                        .headers()
                        .firstValue("Access-Control-Allow-Headers")
                        .orElse(""))
                .contains("Authorization");
        assertThat(call("POST", url + "/api/batch", "Origin", "https://app.example")
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void viewsThatStandStillWhileRecordsWaitAreUnhealthy() {
        pipeline.restart(Layer.SPEED);
        pipeline.sender.send(List.of(Sender.post("waiting", "en", 1)));
        Awaitility.await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> call("GET", url + "/healthz")
                .body()
                .contains("stand still"));
        assertThat(pipeline.deployment.status().path("problems").toString()).contains("have not moved for over 4 s");
        pipeline.restart();
        pipeline.deployment.awaitServed();
        assertThat(pipeline.deployment.status().path("stalled").asText()).isEqualTo("false");
    }

    @Test
    void aViewIsPagedAndNarrowedInAnyLetterCase() {
        List<String> ids = new ArrayList<>();
        for (String after = ""; after != null; ) {
            ObjectNode page = Json.object(call("GET", url + "/api/views/events?top=1&where.COUNTRY=mn&after=" + after)
                    .body());
            ids.addAll(page.findValuesAsText("event_id"));
            after = page.path("next").textValue();
        }
        assertThat(ids).containsExactly("hostile", "formula");
        assertThat(call("GET", url + "/api/views/events?where.contry=MN").statusCode())
                .isEqualTo(400);
    }

    @Test
    void thePostgresPortAndTheCommandGiveTheSameRows() throws java.sql.SQLException {
        String query =
                "SELECT c.events, MAX(e.rsvps_count) / 2 AS half FROM events e JOIN countries c ON e.country = c.country WHERE c.country = 'MN' GROUP BY 1";
        try (java.sql.Connection port = pipeline.deployment.connect()) {
            for (String each : List.of(query, "SELECT events, 3 FROM countries WHERE country = 'MN'")) {
                java.sql.ResultSet row = port.createStatement().executeQuery(each);
                assertThat(row.next() + " " + row.getLong(1) + " " + row.getLong(2))
                        .isEqualTo("true 2 3");
            }
        }
        Outcome asked = Outcome.ofMain(
                pipeline.deployment.directory(),
                pipeline.deployment
                        .command("sql", "--format", "csv", "-e", query)
                        .toArray(String[]::new));
        assertThat(asked.out()).isEqualTo("events,half\n2,3\n");
    }
}
