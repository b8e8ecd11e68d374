package dev.turnout.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.builtin.json.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Splits a page of an API into one record each: Twitter's, X's, Bluesky's, and Meetup's REST and GraphQL. */
public final class Pages {
    private static final List<String> LISTS = List.of("data", "statuses", "posts", "feed", "records", "results");

    /** How much the posts that a page includes may add to it, by being repeated in each record that refers to them. */
    private static final long MOST_BYTES = 32 << 20;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(RecordParser.MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Pages() {}

    static boolean mayBe(Fields record) {
        return !record.has("id") && (record.isObject("data") || LISTS.stream().anyMatch(record::isList));
    }

    /**
     * Empty if it is no page.
     *
     * @throws UnreadableException if its records would be too large together
     */
    public static Optional<List<byte[]>> split(byte[] bytes) {
        JsonNode page;
        try {
            page = JSON.readTree(bytes);
        } catch (IOException e) {
            return Optional.empty();
        }
        return items(page).map(items -> {
            List<byte[]> records = new ArrayList<>();
            long size = 0;
            for (JsonNode item : items) {
                records.add(item.toString().getBytes(UTF_8));
                size += records.get(records.size() - 1).length;
                if (size > MOST_BYTES) {
                    throw new UnreadableException(
                            "the posts of this page, each with those it includes, pass the limit of 32 MiB");
                }
            }
            return records;
        });
    }

    private static Optional<List<JsonNode>> items(JsonNode page) {
        JsonNode data = field(page, "data");
        if (data.isArray()) {
            Map<String, JsonNode> included = new HashMap<>();
            field(field(page, "includes"), "tweets", "posts")
                    .forEach(post -> included.putIfAbsent(field(post, "id").asText(), post));
            return Optional.of(each(data)
                    .map(item ->
                            field(item, "group", "venue", "member").isObject() ? item : withReferences(item, included))
                    .toList());
        }
        if (data.isObject()) {
            // GraphQL lets the query name the way down to its lists.
            List<JsonNode> lists =
                    field(data, "id").isMissingNode() && field(data, "event").isMissingNode()
                            ? data.findValues("edges")
                            : List.of();
            return lists.isEmpty()
                    ? Optional.empty()
                    : Optional.of(lists.stream()
                            .flatMap(Pages::each)
                            .map(edge -> field(edge, "node"))
                            .filter(JsonNode::isObject)
                            .map(node -> field(node, "result").isObject() ? field(node, "result") : node)
                            .toList());
        }
        return LISTS.stream()
                .map(name -> field(page, name))
                .filter(JsonNode::isArray)
                .findFirst()
                .map(list -> each(list).toList());
    }

    /** The shape of X's filtered stream: one post, with the posts that it refers to. */
    private static JsonNode withReferences(JsonNode post, Map<String, JsonNode> included) {
        ObjectNode record = JSON.createObjectNode().set("data", post);
        each(field(post, "referenced_tweets", "referenced_posts"))
                .map(reference -> field(reference, "id").asText())
                .distinct()
                .map(included::get)
                .filter(Objects::nonNull)
                .forEach(original ->
                        record.withObject("/includes").withArray("tweets").add(original));
        return record;
    }

    private static Stream<JsonNode> each(JsonNode list) {
        return StreamSupport.stream(list.spliterator(), false).filter(item -> !item.isNull());
    }

    private static JsonNode field(JsonNode object, String... names) {
        return object.properties().stream()
                .filter(field -> Stream.of(names).anyMatch(field.getKey()::equalsIgnoreCase))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
