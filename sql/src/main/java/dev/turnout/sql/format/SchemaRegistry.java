package dev.turnout.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Secret;
import dev.turnout.storage.control.Findings;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What Turnout asks of Confluent's schema registry. An answer is kept for a moment only, since a registry may be reset. */
public final class SchemaRegistry {
    static final Duration FRESH = Duration.ofSeconds(1);

    /** How long a registry that is down is left alone, where what it last said will do. */
    private static final Duration REST = Duration.ofSeconds(30);

    private static final Map<Secret, SchemaRegistry> OPEN = new ConcurrentHashMap<>();

    /** The registry's own code for an id that it does not know. */
    private static final int NO_SUCH_SCHEMA = 40_403;

    public record Known(int id, Findings.Schema schema) {}

    private record Seen<T>(Optional<T> answer, long until) {}

    private final RegistryCalls calls;
    private final Map<Object, Seen<Findings.Schema>> schemas = new ConcurrentHashMap<>();
    private final Map<Object, Seen<Known>> latest = new ConcurrentHashMap<>();
    private final Map<Object, Seen<Integer>> ids = new ConcurrentHashMap<>();

    private SchemaRegistry(Secret urls) {
        calls = new RegistryCalls(urls);
    }

    public static SchemaRegistry at(Secret urls) {
        return OPEN.computeIfAbsent(urls, SchemaRegistry::new);
    }

    /** @param ask takes whether to insist, if the registry does not answer */
    private static <T> Optional<T> fresh(
            Map<Object, Seen<T>> answers, Object question, boolean canDoWithout, Function<Boolean, Optional<T>> ask) {
        Seen<T> seen = answers.get(question);
        if (seen != null && System.nanoTime() < seen.until) {
            return seen.answer;
        }
        Optional<T> before = seen == null ? Optional.empty() : seen.answer;
        boolean insists = !canDoWithout && before.isEmpty();
        try {
            seen = new Seen<>(ask.apply(insists), System.nanoTime() + FRESH.toNanos());
        } catch (TurnoutException e) {
            if (insists) {
                throw e;
            }

            seen = new Seen<>(before, System.nanoTime() + REST.toNanos());
        }
        answers.put(question, seen);
        return seen.answer;
    }

    /**
     * The schema that an id has now; empty if the registry knows none. A registry that is down, or a 404 from anything else, fails, and
     * so sets the topic's views aside.
     *
     * @param isKept whether the caller has a copy, and so needs no answer
     */
    Optional<Findings.Schema> current(String id, boolean isKept) {
        Object question = List.of(id, isKept);
        return fresh(schemas, question, isKept, insists -> fetch(id, insists)
                .or(() -> Optional.ofNullable(schemas.get(question))
                        .filter(seen -> !isKept)
                        .flatMap(Seen::answer)));
    }

    /** By its number or its GUID, and never from memory. */
    public Optional<Findings.Schema> fetch(String id) {
        Stream.of(true, false)
                .forEach(isKept -> schemas.computeIfPresent(
                        List.of(id, isKept), (same, seen) -> new Seen<>(seen.answer, System.nanoTime())));
        return fetch(id, true);
    }

    private Optional<Findings.Schema> fetch(String id, boolean insists) {
        HttpResponse<String> answer =
                calls.get((id.matches("-?\\d+") ? "/schemas/ids/" : "/schemas/guids/") + id, insists);
        return answer.statusCode() == 404
                        && answer.body().matches("(?s).*\"error_code\"\\s*:\\s*" + NO_SUCH_SCHEMA + ".*")
                ? Optional.empty()
                : Optional.of(schema(calls.body(answer)));
    }

    /** A subject's newest schema. */
    public Optional<Known> latest(String subject) {
        return fresh(latest, subject, false, insists -> Optional.of(calls.get(version(subject, "latest"), insists))
                .filter(answer -> answer.statusCode() != 404)
                .map(calls::body)
                .map(body -> new Known(body.path("id").asInt(), schema(body))));
    }

    int register(String subject, Findings.Schema schema) {
        Map<String, String> body = schema.type().equals("AVRO")
                ? Map.of("schema", schema.text())
                : Map.of("schema", schema.text(), "schemaType", schema.type());
        return fresh(
                        ids,
                        List.of(subject, schema),
                        false,
                        insists -> Optional.of(calls.body(calls.post(
                                        version(subject, "").replaceFirst("/$", ""), Json.write(body), insists))
                                .path("id")
                                .asInt()))
                .orElseThrow();
    }

    private Findings.Schema schema(JsonNode entry) {
        Map<String, String> references = new LinkedHashMap<>();
        addReferences(entry, references, new HashSet<>());
        return new Findings.Schema(
                entry.path("schemaType").asText("AVRO"), entry.path("schema").asText(), references);
    }

    private void addReferences(JsonNode entry, Map<String, String> references, Set<String> seen) {
        for (JsonNode reference : entry.path("references")) {
            if (seen.add(reference.path("name").asText())) {
                JsonNode other = calls.body(calls.get(
                        version(
                                reference.path("subject").asText(),
                                reference.path("version").asText()),
                        true));
                addReferences(other, references, seen);
                references.put(
                        reference.path("name").asText(), other.path("schema").asText());
            }
        }
    }

    private static String version(String subject, String version) {
        return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions/"
                + URLEncoder.encode(version, UTF_8);
    }
}
