package dev.turnout.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.record.RecordParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Splits a page of posts, from X v2 or from a v1.1 search, into one record each. */
final class Pages {
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(RecordParser.MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Pages() {}

    /** Empty if it is no page. */
    static Optional<List<byte[]>> split(byte[] bytes) {
        JsonNode page;
        try {
            page = JSON.readTree(bytes);
        } catch (IOException e) {
            return Optional.empty();
        }
        JsonNode statuses = field(page, "statuses");
        JsonNode posts = statuses.isArray() ? statuses : field(page, "data");
        if (!posts.isArray() || posts.isEmpty()) {
            return Optional.empty();
        }
        Map<String, JsonNode> included = new HashMap<>();
        field(field(page, "includes"), "tweets")
                .forEach(tweet -> included.put(field(tweet, "id").asText(), tweet));
        List<byte[]> records = new ArrayList<>();
        posts.forEach(post -> records.add((statuses.isArray() ? post : withReferences(post, included))
                .toString()
                .getBytes(UTF_8)));
        return Optional.of(records);
    }

    /** The shape of the filtered stream: one post, with the posts that it refers to. */
    private static JsonNode withReferences(JsonNode post, Map<String, JsonNode> included) {
        ObjectNode record = JSON.createObjectNode().set("data", post);
        for (JsonNode reference : field(post, "referenced_tweets")) {
            JsonNode tweet = included.get(field(reference, "id").asText());
            if (tweet != null) {
                record.withObject("/includes").withArray("tweets").add(tweet);
            }
        }
        return record;
    }

    private static JsonNode field(JsonNode object, String name) {
        return object.properties().stream()
                .filter(field -> field.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
