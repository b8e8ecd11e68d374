package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Labels;
import dev.turnout.core.record.UnreadableException;
import dev.turnout.core.settings.Secret;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;

/** The two calls of Confluent's schema registry that its wire format needs. Answers never change, so they are kept. */
final class SchemaRegistry {
    private static final Map<Secret, SchemaRegistry> OPEN = new ConcurrentHashMap<>();

    private final URI url;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();
    private final Map<String, Integer> ids = new ConcurrentHashMap<>();

    private SchemaRegistry(Secret url) {
        this.url = URI.create(url.reveal());
    }

    static SchemaRegistry at(Secret url) {
        return OPEN.computeIfAbsent(url, SchemaRegistry::new);
    }

    /** An id that the registry does not know makes a reject. A registry that is down fails the task instead. */
    Schema schema(int id) {
        return schemas.computeIfAbsent(id, key -> {
            HttpResponse<String> answer = call("/schemas/ids/" + id, request -> request);
            if (answer.statusCode() == 404) {
                throw new UnreadableException("the schema registry has no schema " + id);
            }
            try {
                return new Schema.Parser().parse(body(answer).path("schema").asText());
            } catch (org.apache.avro.AvroRuntimeException e) {
                throw new UnreadableException("schema " + id + " of the registry is not Avro");
            }
        });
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
                .timeout(Duration.ofSeconds(20));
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
        return Json.object(answer.body());
    }
}
