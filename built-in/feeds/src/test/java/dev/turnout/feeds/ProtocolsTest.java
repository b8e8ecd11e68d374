package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.typesafe.config.ConfigFactory;
import dev.turnout.builtin.RecordParser;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.ingest.SourceException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the services' own docs say of them, against mocks on loopback. */
class ProtocolsTest {
    private final List<HttpServer> servers = new ArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();

    private record Reply(int status, String body, String... header) {}

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    /** The handler gets "METHOD target token body". Returns the host and port. */
    private String serve(String name, Function<String, Reply> handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        servers.add(server);
        server.createContext("/", exchange -> {
            try (HttpExchange call = exchange) {
                String request =
                        call.getRequestURI() + " " + call.getRequestHeaders().getFirst("Authorization");
                requests.add(name + " " + request);
                Reply reply = handler.apply(
                        request + " " + new String(call.getRequestBody().readAllBytes(), UTF_8));
                if (reply.header.length > 0) {
                    call.getResponseHeaders().add(reply.header[0], reply.header[1]);
                }
                call.sendResponseHeaders(reply.status, 0);
                call.getResponseBody().write(reply.body.replace('\'', '"').getBytes(UTF_8));
            }
        });
        server.start();
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private static SourceSettings.Endpoint endpoint(String url, String token) {
        return new SourceSettings.Endpoint(URI.create(url), new Secret(token), Duration.ofSeconds(20));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /api/v2/instance | {'configuration':{'urls':{'streaming':'ws://%s'}}}
            /api/v1/instance | {'urls':{'streaming_api':'ws://%s'}}
            """)
    void mastodonStreamsFromTheDeclaredHostAndNotFromARedirect(String path, String instance) throws IOException {
        String streaming = serve("streaming", request -> new Reply(200, ":)\n"));
        String elsewhere = serve("elsewhere", request -> new Reply(200, ""));
        String web = serve(
                "web",
                request -> request.startsWith(path)
                        ? new Reply(200, instance.formatted(streaming))
                        : request.contains("/instance")
                                ? new Reply(404, "")
                                : new Reply(301, "", "Location", "http://" + elsewhere));

        new Mastodon(endpoint("http://" + web + "/api/v1/streaming/hashtag?tag=a", "sesame"))
                .connect()
                .close();

        assertThat(requests.stream().filter(request -> request.contains("sesame") || request.startsWith("elsewhere")))
                .containsExactly(
                        "web /api/v1/streaming/hashtag?tag=a Bearer sesame",
                        "streaming /api/v1/streaming/hashtag?tag=a Bearer sesame");
    }

    @Test
    void aRefusedSubscriptionEndsTheConnection() {
        Inbox inbox = new Inbox(Duration.ofMinutes(1));
        byte[] status = "{\"event\":\"update\",\"payload\":{\"content\":\"error\"}}".getBytes(UTF_8);
        assertThat(Mastodon.unlessRefusal(status, inbox)).isEqualTo(status);

        assertThat(Mastodon.unlessRefusal("{\"error\":\"Unknown stream type\",\"status\":400}".getBytes(UTF_8), inbox))
                .isNull();
        assertThatThrownBy(inbox::take)
                .hasMessageContaining("(400): Unknown stream type")
                .matches(failure -> ((SourceException) failure).pause().isEmpty());
    }

    @Test
    void onlyAUsedUpQuotaWaitsForItsReset() {
        Function<String, Duration> wait = left -> Refusals.of(
                        429,
                        Map.of(
                                "x-rate-limit-remaining",
                                left,
                                "x-rate-limit-reset",
                                Long.toString(Instant.now().getEpochSecond() + 900))::get)
                .pause()
                .orElseThrow();

        assertThat(wait.apply("49")).hasSeconds(5);
        assertThat(wait.apply("0")).isGreaterThan(Duration.ofMinutes(14));
    }

    @Test
    void meetupsTokenIsRenewedThroughARestartAndAnEventKeepsTheIdThatWasAskedFor() throws IOException {
        AtomicInteger issued = new AtomicInteger();
        AtomicInteger valid = new AtomicInteger(1);
        String oauth = serve(
                "oauth",
                request -> request.contains("refresh_token=refresh" + issued.get())
                                && request.contains("client_secret=s%26cret")
                        ? new Reply(
                                200,
                                "{'access_token':'access%d','refresh_token':'refresh%1$d'}"
                                        .formatted(issued.incrementAndGet()))
                        : new Reply(400, "{}"));
        String api = serve(
                "api",
                request -> request.contains("Bearer access" + valid.get())
                        ? new Reply(200, "{'data':{'event':{'id':'305','title':'Walk'}}}")
                        : new Reply(401, "{}"));
        var settings = new SourceSettings.Polling(
                endpoint("http://" + api, "access0"),
                1_000_000,
                new SourceSettings.Refresh(
                        endpoint("http://" + oauth, ""), "client", new Secret("s&cret"), new Secret("refresh0")));
        AtomicReference<String> kept = new AtomicReference<>();
        AccessToken.Vault vault = new AccessToken.Vault() {
            @Override
            public Optional<String> read() {
                return Optional.ofNullable(kept.get());
            }

            @Override
            public void write(String sealed) {
                kept.set(sealed);
            }
        };

        for (int process = 1; process <= 2; process++) {
            valid.set(process);
            assertThat(RecordParser.parse(
                                    new MeetupEvents(settings)
                                            .fetch("qwrtzs", vault)
                                            .orElseThrow(),
                                    null)
                            .get(0)
                            .key())
                    .isEqualTo("qwrtzs");
        }
        assertThat(new String(HexFormat.of().parseHex(kept.get()), ISO_8859_1)).doesNotContain("refresh2", "access2");
        kept.set(null);
        assertThatThrownBy(() -> new MeetupEvents(settings).fetch("qwrtzs", vault))
                .hasMessageStartingWith("the service refused the refresh token");
    }

    @Test
    void aSourceThatIsSwitchedOnNeedsItsToken() {
        assertThatThrownBy(() -> SourceSettings.of(Settings.of(ConfigFactory.parseString("sources.x.enabled = true")
                                .withFallback(SettingsLoader.load(List.of(), Map.of())))
                        .sources()))
                .hasMessageContaining("sources.x.token");
    }

    @Test
    void anAccountWithoutCreditIsToldSo() {
        var refusal = Refusals.of(402, header -> null);
        assertThat(refusal).hasMessageContaining("no credit");
        assertThat(refusal.pause()).contains(Duration.ofHours(1));
    }
}
