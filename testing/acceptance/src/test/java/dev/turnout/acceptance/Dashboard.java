package dev.turnout.acceptance;

import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.serving.http.Api;
import dev.turnout.sql.parse.ScriptParser;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** A browser, a proxy with TLS, and behind it a pipeline that has a token and some rows of every kind. */
abstract class Dashboard {
    static final String TOKEN = "q3+Zk9/abX1w==";
    static final String HOSTILE =
            "<img src=x onerror=\"document.title='hacked'\"> and a name that is far too long for one line of a phone";
    static final long NOON = Instant.parse("2017-05-02T12:00:00Z").toEpochMilli();

    static Pipeline pipeline;
    static TlsProxy proxy;
    static Browser browser;

    @BeforeAll
    static void start() throws Exception {
        browser = Browser.chromium();
        pipeline = new Pipeline("dashboard", Map.of("http.token", TOKEN));
        proxy = new TlsProxy(
                pipeline.deployment.directory(),
                pipeline.deployment.settings().http().url());
        pipeline.send(List.of(
                event("a", HOSTILE, 70, "us", "il", "Chicago", 41.9, -87.6),
                event("b", "Chess", 5, "il", "", "Jerusalem", 31.8, 35.2),
                event("c", "Chess", 3, "us", "mi", "Detroit", 42.3, -83.0),
                "{\"event_id\":\"c\",\"member_id\":1,\"mtime\":1,\"response\":\"yes\",\"guests\":2,\"group_topics\":[{\"urlkey\":\"games\"}]}",
                Sender.post("1", "cy", NOON, "eira"),
                Sender.post("2", "cy", NOON, "eira"),
                Sender.post("3", "en", NOON - 86_400_000, "eira"),
                Sender.post("4", "en", 1_767_225_600_000L, "later"),
                Sender.post("5", "en", 1_767_225_600_000L, "later")));
        pipeline.deployment.sql(ScriptParser.parse("""
            CREATE STREAM readings (id BIGINT, year INT, share DOUBLE) WITH (KAFKA_TOPIC='dashboard_readings');
            CREATE TABLE exact AS SELECT id, year, SUM(share) AS share FROM readings GROUP BY id, year;
            CREATE TABLE minutes AS SELECT year, COUNT(*) AS n FROM readings WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY year;
            INSERT INTO readings (ROWTIME, id, year, share) VALUES (1500000000000, 1234567890123456789, 2017, 0.0035), (1500000240000, 7, 2017, 0.5)"""));
    }

    static String event(
            String id, String name, int yes, String country, String state, String city, double lat, double lon) {
        return Json.write(Map.of(
                "id",
                id,
                "name",
                name,
                "yes_rsvp_count",
                yes,
                "group",
                Map.of("country", country, "state", state, "city", city, "lat", lat, "lon", lon)));
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : new AutoCloseable[] {browser, proxy, pipeline}) {
            if (part != null) {
                part.close();
            }
        }
    }

    static void open(String query) {
        browser.driver.get(proxy.url() + "/?token=" + TOKEN + "&" + query);
    }

    static Api apiWith(Map<String, Object> settings) throws IOException {
        Map<String, Object> all = new HashMap<>(Shared.servers());
        all.putAll(settings);
        Deployment other = new Deployment(Shared.directory("dashboard-other"), "dashboard", all);
        Api api = new Api(other.settings(), other.cassandra(), other.topics(), Map.of(), (query, rows) -> "");
        api.listen();
        proxy.target = other.settings().http().url();
        return api;
    }

    static HttpResponse<Stream<String>> get(String url) {
        return HttpClient.newBuilder()
                .sslContext(proxy.tls)
                .build()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(url))
                                .header("Authorization", "Bearer " + TOKEN)
                                .build(),
                        HttpResponse.BodyHandlers.ofLines())
                .join();
    }

    /** The points of a chart's first line. */
    static Object points(String chart) {
        return browser.driver.executeScript(
                "return echarts.getInstanceByDom(document.querySelector(arguments[0] + ' .course')).getOption().series[0].data.map(([, value]) => value)",
                chart);
    }
}
