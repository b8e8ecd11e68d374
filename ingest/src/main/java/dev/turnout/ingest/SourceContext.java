package dev.turnout.ingest;

import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Gap;
import dev.turnout.storage.control.Notes;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** What one live source is given, and what it keeps in Cassandra between connections and restarts. */
public record SourceContext(String name, Settings settings, Cassandra cassandra) {
    private static final int GAPS_KEPT = 20;

    public Sorter sorter() {
        return new Sorter(settings.sources().rsvpTopics());
    }

    /** The cursor of the last chunk that Kafka acknowledged, or a slightly earlier one. */
    public Optional<String> cursor() {
        return cursors().get(name);
    }

    void saveCursor(String cursor) {
        cursors().put(name, cursor);
    }

    private Notes<String> cursors() {
        return new Notes<>(cassandra, "cursors", String.class);
    }

    /** A gap that begins where the last one did, for the same cause, extends it. */
    public void recordGap(long fromMillis, long toMillis, String cause) {
        Gap gap = new Gap(
                Instant.ofEpochMilli(fromMillis).toString(),
                Instant.ofEpochMilli(toMillis).toString(),
                cause);
        Stream<Gap> earlier = Stream.of(Gap.bySource(cassandra).get(name).orElse(new Gap[0]))
                .filter(known -> !known.from().equals(gap.from()));
        Gap.bySource(cassandra)
                .put(
                        name,
                        Stream.concat(Stream.of(gap), earlier).limit(GAPS_KEPT).toArray(Gap[]::new));
    }
}
