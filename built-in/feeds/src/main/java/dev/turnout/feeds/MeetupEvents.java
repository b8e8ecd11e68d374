package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.RecordKind;
import dev.turnout.builtin.RecordParser;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Secret;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.SourceContext;
import dev.turnout.ingest.SourceException;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Fetches each event's details once, when its first RSVP shows in the RSVP topic, whoever wrote it there. The topic
 * is the queue, so a backlog at the rate limit costs no memory and survives a restart.
 */
public final class MeetupEvents implements LiveSource {
    /** No RSVP counts: they would already include the RSVP that led to the fetch, which is counted by itself. */
    private static final String QUERY = """
            query($eventId: ID!) { event(id: $eventId) { id title description status dateTime createdTime eventUrl
              venues { name lat lon } group { name urlname city state country lat lon } } }""";

    /** After so many failures in a row, an event is passed over until its next RSVP. */
    private static final int ATTEMPTS = 3;

    private final SourceSettings.Polling settings;
    private final @Nullable AccessToken token;
    private Instant notBefore = Instant.EPOCH;
    private String failing = "";
    private int failures;

    public MeetupEvents(SourceSettings.Polling settings) {
        this.settings = settings;
        token = settings.refresh() == null
                ? null
                : new AccessToken(settings.endpoint().token(), settings.refresh());
    }

    @Override
    public Feed open(SourceContext context) {
        return new Fetches(context);
    }

    /** Empty for an event that is missing or private. */
    synchronized Optional<byte[]> fetch(String id, AccessToken.Vault vault) throws IOException {
        if (token == null) {
            return fetch(id, settings.endpoint().token());
        }
        try {
            return fetch(id, token.get(vault));
        } catch (SourceException refusal) {
            if (refusal.kind() != SourceException.Kind.CREDENTIALS) {
                throw refusal;
            }
            token.expire();
            return fetch(id, token.get(vault));
        }
    }

    private Optional<byte[]> fetch(String id, Secret bearer) throws IOException {
        Waiting.sleep(Duration.between(Instant.now(), notBefore));
        notBefore = Instant.now().plus(Duration.ofMinutes(1).dividedBy(settings.perMinute()));
        Connections.Reply reply = Connections.request(
                settings.endpoint().withToken(bearer),
                settings.endpoint().url(),
                Map.of("query", QUERY, "variables", Map.of("eventId", id)));
        notBefore = Collections.max(List.of(notBefore, Instant.now().plus(reply.pause())));
        JsonNode answer = reply.json();
        if (answer.at("/data/event") instanceof ObjectNode event) {
            if (event.path("id").asText().equals(id)) {
                return Optional.of(reply.body());
            }
            // A recurring event answers under another id. Its RSVPs know it by the one that we asked for.
            event.set("answered_id", event.get("id"));
            event.put("id", id);
            return Optional.of(answer.toString().getBytes(UTF_8));
        }
        String code = answer.at("/errors/0/extensions/code").asText();
        if (code.equals("RATE_LIMITED")) {
            throw SourceException.retryAfter(
                    "rate limited",
                    Refusals.until(answer.at("/errors/0/extensions/resetAt").asText())
                            .orElse(Duration.ofMinutes(1)));
        }
        if (code.equals("UNAUTHENTICATED")) {
            throw SourceException.unauthorised("the service refused the credentials");
        }
        if (!answer.has("data") && !code.matches("(?i).*(not_?found|forbidden|private).*")) {
            throw new IOException("Meetup refused the query: "
                    + Labels.shortened(answer.at("/errors/0/message").asText(), 200));
        }
        return Optional.empty();
    }

    private synchronized boolean givesUpOn(String id, Exception failure) {
        if (failure instanceof SourceException refusal
                ? refusal.kind() != SourceException.Kind.REQUEST
                : !(failure instanceof JsonProcessingException)) {
            return false;
        }
        failures = id.equals(failing) ? failures + 1 : 1;
        failing = id;
        return failures >= ATTEMPTS;
    }

    private record NotedVault(Notes<String> notes, String name) implements AccessToken.Vault {
        @Override
        public Optional<String> read() {
            return notes.get(name);
        }

        @Override
        public void write(String sealed) {
            notes.put(name, sealed);
        }
    }

    private final class Fetches implements Feed {
        private final SourceContext context;
        private final String topic;
        private final KafkaConsumer<byte[], byte[]> consumer;
        private final Map<TopicPartition, Long> handled = new HashMap<>();

        /** Sent, but not yet acknowledged and so not yet remembered. */
        private final Set<String> inFlight = ConcurrentHashMap.newKeySet();

        private Iterator<ConsumerRecord<byte[], byte[]>> rsvps = Collections.emptyIterator();

        Fetches(SourceContext context) {
            this.context = context;
            topic = context.settings().kafka().topic(RecordKind.RSVPS.label());
            context.cursor()
                    .ifPresent(
                            cursor -> handled.putAll(Offsets.ofSparkJson(cursor).byPartition()));
            consumer = KafkaClients.consumer(context.settings().kafka(), 1 << 20);
        }

        @Override
        public synchronized Optional<Chunk> next() {
            if (!rsvps.hasNext()) {
                poll();
            }
            List<Item> items = List.of();
            while (items.isEmpty() && rsvps.hasNext()) {
                ConsumerRecord<byte[], byte[]> rsvp = rsvps.next();
                items = eventOf(rsvp.value())
                        .filter(id ->
                                !inFlight.contains(id) && memory(id).get(id).isEmpty())
                        .map(this::details)
                        .orElse(items);
                handled.put(new TopicPartition(topic, rsvp.partition()), rsvp.offset() + 1);
            }
            return Optional.of(new Chunk(items, Offsets.of(handled).toSparkJson()));
        }

        private void poll() {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            if (partitions.size() != consumer.assignment().size()) {
                consumer.assign(partitions);
                partitions.forEach(partition -> consumer.seek(partition, handled.getOrDefault(partition, 0L)));
            }
            rsvps = consumer.poll(Duration.ofMillis(500)).iterator();
        }

        private Optional<String> eventOf(byte @Nullable [] rsvp) {
            try {
                return RecordParser.parse(rsvp, RecordKind.RSVPS).stream()
                        .map(Parsed::key)
                        .findFirst();
            } catch (UnreadableException e) {
                return Optional.empty();
            }
        }

        private List<Item> details(String id) {
            try {
                List<Item> items = fetch(
                                id,
                                new NotedVault(
                                        new Notes<>(context.cassandra(), "tokens", String.class), context.name()))
                        .map(answer -> context.sorter().sort(answer, () -> context.name() + " " + id))
                        .orElse(List.of(new Item.Skipped()));
                if (items.get(0) instanceof Accepted) {
                    inFlight.add(id);

                } else {
                    memory(id).put(id, false);
                }
                return items;
            } catch (IOException | SourceException e) {
                if (givesUpOn(id, e)) {
                    return List.of(new Item.Skipped());
                }
                throw e instanceof SourceException refusal
                        ? refusal
                        : new TurnoutException(TurnoutException.describe(e), e);
            }
        }

        @Override
        public void acknowledged(Chunk chunk) {
            for (Item item : chunk.items()) {
                if (item instanceof Accepted event) {
                    String id = event.version().key();
                    memory(id).put(id, true);
                    inFlight.remove(id);
                }
            }
        }

        private Notes<Boolean> memory(String id) {
            return new Notes<>(context.cassandra(), "fetched " + Math.floorMod(id.hashCode(), 256), Boolean.class);
        }

        /** The reading thread has been interrupted, so this does not wait long. */
        @Override
        public void close() {
            consumer.wakeup();
            synchronized (this) {
                consumer.close(Duration.ZERO);
            }
        }
    }
}
