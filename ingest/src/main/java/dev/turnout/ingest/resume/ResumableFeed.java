package dev.turnout.ingest.resume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.ingest.Counts;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An input, without the messages that an unfinished run of the same input has sent. An input is known by its first
 * message, and a checksum proves that it is the same as far as that run had come. Rejects are sent again, since the same
 * bytes from the same origin are one reject.
 */
public final class ResumableFeed implements Feed {
    private static final Duration NOTE_EVERY = Duration.ofSeconds(1);
    private static final Duration KAFKA_PATIENCE = Duration.ofSeconds(70);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

    private final Feed feed;
    private final KafkaSettings kafka;
    private final Topics topics;
    private final boolean afresh;
    private final List<Checksum> checksums = List.of(new CRC32(), new CRC32C());
    private final Stragglers stragglers = new Stragglers();

    /** For each chunk that Kafka has yet to acknowledge, the count and the checksum at its end. */
    private final Deque<long[]> inFlight = new ArrayDeque<>();

    private @Nullable Journal journal;
    private Journal.Entry entry = new Journal.Entry(
            Long.toString(new java.security.SecureRandom().nextLong() >>> 1, 36), 0, 0, Offsets.START, false);
    private Journal.Entry earlier = entry;
    private Instant noted = Instant.now();
    private long count;
    private final AtomicLong passedOver = new AtomicLong();
    private volatile long sent;
    private volatile boolean stopped;

    /** @param afresh whether to send everything, whatever an earlier run sent */
    public ResumableFeed(Feed feed, KafkaSettings kafka, Topics topics, boolean afresh) {
        this.feed = feed;
        this.kafka = kafka;
        this.topics = topics;
        this.afresh = afresh;
    }

    @Override
    public Optional<Chunk> next() {
        Optional<Chunk> read = feed.next();
        if (read.isEmpty() && count < earlier.count()) {
            throw differs();
        }
        List<Item> items = new ArrayList<>();
        read.ifPresent(chunk -> chunk.items().forEach(item -> item.outgoing(kafka)
                .ifPresentOrElse(message -> unsent(message).ifPresent(items::add), () -> items.add(item))));
        while (!handOn(read.isPresent())) {
            // The process is ending, and has been told how many were sent.
            Waiting.sleep(Duration.ofSeconds(1));
        }
        return read.map(chunk -> new Chunk(items, null));
    }

    private synchronized boolean handOn(boolean chunk) {
        if (chunk && !stopped) {
            inFlight.add(new long[] {count, checksum()});
        }
        return !stopped;
    }

    private Optional<Item> unsent(Outgoing message) {
        if (count++ == 0) {
            open(message);
        }
        for (Checksum checksum : checksums) {
            checksum.update((message.topic() + message.timestamp()).getBytes(UTF_8));
            Stream.of(message.key(), message.value())
                    .forEach(bytes -> checksum.update(requireNonNullElse(bytes, new byte[1])));
        }
        if (count == earlier.count() && checksum() != earlier.checksum()) {
            throw differs();
        }
        if (count <= earlier.count() || stragglers.include(count, message)) {
            passedOver.incrementAndGet();
            return Optional.empty();
        }
        noteTopic(message.topic());
        return Optional.of(new Item.Marked(message, earlier.run() + " " + count));
    }

    private long checksum() {
        return checksums.get(0).getValue() << Integer.SIZE | checksums.get(1).getValue();
    }

    private TurnoutException differs() {

        return new TurnoutException(
                "an ingest that began with the same record was cut short after %d records, and this input differs within those: to send all of it, add --afresh"
                        .formatted(earlier.count()));
    }

    private void open(Outgoing first) {
        Journal opened = new Journal(kafka, topics, Stragglers.digest(first.topic(), first.key(), first.value()));
        Journal.Entry found = afresh ? earlier : opened.read().orElse(earlier);
        if (!found.settled()) {
            stragglers.find(found, kafka, topics);
        }
        synchronized (this) {
            journal = opened;
            earlier = found;
            entry = new Journal.Entry(
                    found.run(),
                    found.count(),
                    found.checksum(),
                    found.settled() ? Offsets.START : found.from(),
                    false);
        }
    }

    /** Before a topic gets its first message, the journal must say where to look for it. */
    private void noteTopic(String topic) {
        if (!latest().from().topics().containsKey(topic)) {
            Offsets ends = topics.ends(List.of(topic));
            synchronized (this) {
                entry = new Journal.Entry(
                        entry.run(),
                        entry.count(),
                        entry.checksum(),
                        entry.from().atLeast(ends),
                        false);
                requireNonNull(journal).write(entry, KAFKA_PATIENCE);
            }
        }
    }

    private synchronized Journal.Entry latest() {
        return entry;
    }

    /** Call it each time that Kafka has acknowledged one more chunk, with the counts so far. */
    public synchronized void reached(Counts counts) {
        long[] end = inFlight.remove();
        sent = counts.sent();
        // Until the earlier run's stragglers are passed, its own entry is what finds them.
        if (journal != null && end[0] >= Math.max(earlier.count(), stragglers.last())) {
            Offsets from = entry.from().atLeast(counts.written().forPartitionsOf(entry.from()));
            entry = new Journal.Entry(entry.run(), end[0], end[1], from, false);
            if (Instant.now().isAfter(noted.plus(NOTE_EVERY))) {
                var unused = journal.note(entry);
                noted = Instant.now();
            }
        }
    }

    /** How many messages an earlier run had sent. */
    public long passedOver() {
        return passedOver.get();
    }

    /** Whether any message may have gone to Kafka in this run. */
    public synchronized boolean hasBegun() {
        return journal != null && count > earlier.count();
    }

    /** Sends no more, and says how far it got. */
    public String stop(boolean awaitKafka) {
        synchronized (this) {
            stopped = true;
        }
        boolean known = Waiting.until(awaitKafka ? STOP_PATIENCE : Duration.ZERO, this::isAtRest);
        synchronized (this) {
            if (known && journal != null && entry.count() >= stragglers.last()) {
                try {
                    journal.write(
                            new Journal.Entry(entry.run(), entry.count(), entry.checksum(), entry.from(), true),
                            STOP_PATIENCE);
                } catch (TurnoutException e) {
                    LoggerFactory.getLogger(ResumableFeed.class).info("The next run will go by the headers", e);
                }
            }
        }
        long all = sent + Math.max(passedOver.get(), earlier.count());
        return (known && count >= stragglers.last() ? "" : "at least ") + all
                + " records had been sent; run the same command again to send the rest, and none twice";
    }

    private synchronized boolean isAtRest() {
        return inFlight.isEmpty();
    }

    /** Ends the run, after which the same input counts as new. */
    public synchronized void finish() {
        if (journal != null && !stopped) {
            journal.write(null, KAFKA_PATIENCE);
            journal.close();
            journal = null;
        }
    }

    @Override
    public void close() {
        feed.close();
    }
}
