package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Secret;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;

/** The calls of Confluent's schema registry that its wire format needs. Their answers are kept. */
final class SchemaRegistry {
    private static final Map<Secret, SchemaRegistry> OPEN = new ConcurrentHashMap<>();

    /** The registry's own code for an id that it does not know. */
    private static final int NO_SUCH_SCHEMA = 40_403;

    record Known(int id, Schema schema) {}

    private final Map<String, Optional<Known>> latest = new ConcurrentHashMap<>();
    private final URI url;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(3))
            .build();
    private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();
    private final Map<String, Integer> ids = new ConcurrentHashMap<>();

    private SchemaRegistry(Secret url) {
        this.url = URI.create(url.reveal());
    }

    static SchemaRegistry at(Secret url) {
        return OPEN.computeIfAbsent(url, SchemaRegistry::new);
    }

    /** An id that the registry does not know makes a reject. A registry that is down, or a 404 from anything else, sets the topic's views aside instead. */
    Schema schema(int id) {
        return schemas.computeIfAbsent(id, key -> {
            HttpResponse<String> answer = call("/schemas/ids/" + id, request -> request);
            if (answer.statusCode() == 404
                    && answer.body().matches("(?s).*\"error_code\"\\s*:\\s*" + NO_SUCH_SCHEMA + ".*")) {
                throw new UnreadableException("the schema registry has no schema " + id);
            }
            return parse(body(answer), new Schema.Parser(), new HashSet<>());
        });
    }

    /** A subject's newest schema, as it was when a writer of the schema {@code ours} first asked. */
    Optional<Known> latest(String subject, Schema ours) {
        return latest.computeIfAbsent(subject + " " + ours, key -> Optional.of(version(subject, "latest"))
                .filter(answer -> answer.statusCode() != 404)
                .map(this::body)
                .map(body -> new Known(body.path("id").asInt(), parse(body, new Schema.Parser(), new HashSet<>()))));
    }

    /** The schemas that it refers to are given to the parser first, each once. */
    private Schema parse(JsonNode entry, Schema.Parser parser, Set<String> seen) {
        for (JsonNode reference : entry.path("references")) {
            if (seen.add(reference.path("name").asText())) {
                parse(
                        body(version(
                                reference.path("subject").asText(),
                                reference.path("version").asText())),
                        parser,
                        seen);
            }
        }
        try {
            return parser.parse(entry.path("schema").asText());
        } catch (org.apache.avro.AvroRuntimeException e) {
            throw new UnreadableException("its schema in the registry is not Avro");
        }
    }

    private HttpResponse<String> version(String subject, String version) {
        return call(
                "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions/"
                        + URLEncoder.encode(version, UTF_8),
                request -> request);
    }

    int register(String subject, Schema schema) {
        return ids.computeIfAbsent(subject + " " + schema, key -> body(call(
                        "/subjects/" + subject + "/versions",
                        request -> request.header("Content-Type", "application/vnd.schemaregistry.v1+json")
                                .POST(HttpRequest.BodyPublishers.ofString(
                                        Json.write(Map.of("schema", schema.toString()))))))
                .path("id")
                .asInt());
    }

    private HttpResponse<String> call(String path, UnaryOperator<HttpRequest.Builder> method) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(
                        url.getScheme() + "://" + address() + url.getRawPath().replaceFirst("/$", "") + path))
                .timeout(Duration.ofSeconds(10));
        if (url.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(url.getUserInfo().getBytes(UTF_8)));
        }
        try {
            return http.sendAsync(method.apply(request).build(), HttpResponse.BodyHandlers.ofString())
                    .join();
        } catch (CompletionException e) {
            throw new TurnoutException(
                    "cannot use the schema registry at " + address() + ": " + TurnoutException.describe(e), e);
        }
    }

    private String address() {
        return url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    private ObjectNode body(HttpResponse<String> answer) {
        if (answer.statusCode() != 200) {
            throw new TurnoutException("the schema registry at " + address() + " answered " + answer.statusCode() + ": "
                    + Labels.shortened(answer.body(), 200));
        }
        try {
            return Json.object(answer.body());
        } catch (UncheckedIOException e) {
            throw new TurnoutException(
                    "what answers at " + address() + " is no schema registry: check sql.schema-registry", e);
        }
    }
}
