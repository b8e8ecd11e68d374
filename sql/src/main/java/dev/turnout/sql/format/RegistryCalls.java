package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Labels;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Secret;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** HTTP to a schema registry, which may have several addresses. A 429, a 5xx and no answer at all are tried again, at the next. */
final class RegistryCalls {
    private static final int ROUNDS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final long LONGEST_PAUSE_SECONDS = 5;

    private final List<URI> urls;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(3))
            .build();
    private volatile int answering;

    RegistryCalls(Secret list) {
        urls = Stream.of(list.reveal().split(",\\s*")).map(URI::create).toList();
    }

    /** @param insists false tries each address once */
    HttpResponse<String> get(String path, boolean insists) {
        return call(path, insists, request -> request);
    }

    HttpResponse<String> post(String path, String json, boolean insists) {
        return call(path, insists, request -> request.header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    private HttpResponse<String> call(String path, boolean insists, UnaryOperator<HttpRequest.Builder> method) {
        Instant deadline = Instant.now().plusSeconds(2 * LONGEST_PAUSE_SECONDS);
        for (int attempt = 1; ; attempt++) {
            int at = answering;
            boolean last = attempt % urls.size() == 0
                    && (!insists
                            || attempt == ROUNDS * urls.size()
                            || Instant.now().isAfter(deadline));
            Duration pause = FIRST_PAUSE.multipliedBy(1L << ((attempt - 1) / urls.size()));
            try {
                HttpResponse<String> answer = http.sendAsync(
                                method.apply(request(urls.get(at), path)).build(), HttpResponse.BodyHandlers.ofString())
                        .join();
                if (last || (answer.statusCode() != 429 && answer.statusCode() < 500)) {
                    return answer;
                }
                pause = answer.headers()
                        .firstValue("Retry-After")
                        .filter(seconds -> seconds.matches("\\d{1,9}"))
                        .map(seconds -> Duration.ofSeconds(Math.min(LONGEST_PAUSE_SECONDS, Long.parseLong(seconds))))
                        .orElse(pause);
            } catch (CompletionException e) {
                if (last) {
                    throw new TurnoutException(
                            "cannot use the schema registry at "
                                    + urls.stream().map(RegistryCalls::address).collect(joining(", ")) + ": "
                                    + TurnoutException.describe(e),
                            e);
                }
            }
            answering = (at + 1) % urls.size();
            Waiting.sleep(attempt % urls.size() == 0 ? pause : Duration.ZERO);
        }
    }

    private static HttpRequest.Builder request(URI url, String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url.getScheme() + "://" + address(url)
                        + url.getRawPath().replaceFirst("/$", "") + path))
                .timeout(Duration.ofSeconds(10));
        return url.getUserInfo() == null
                ? request
                : request.header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }

    private static String address(URI url) {
        return url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    ObjectNode body(HttpResponse<String> answer) {
        if (answer.statusCode() != 200) {
            throw new TurnoutException("the schema registry at " + address(answer.uri()) + " answered "
                    + answer.statusCode() + ": " + Labels.shortened(answer.body(), 200));
        }
        try {
            return Json.object(answer.body());
        } catch (UncheckedIOException e) {
            throw new TurnoutException(
                    "what answers at " + address(answer.uri()) + " is no schema registry: check sql.schema-registry",
                    e);
        }
    }
}
