package dev.turnout.ingest;

import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Gap;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.kafka.Offsets;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** What one live source is given, and what it keeps in Cassandra between connections and restarts. */
public record SourceContext(String name, Settings settings, Cassandra cassandra, LiveSources sources) {
    private static final int GAPS_KEPT = 20;

    public Sorter sorter() {
        return sources.sorter();
    }

    /** The cursor of the last chunk that Kafka acknowledged, or a slightly earlier one. */
    public Optional<String> cursor() {
        return place().map(Place::cursor).or(() -> new Notes<>(cassandra, "cursors", String.class).get(name));
    }

    /** A cursor, and the point in Kafka after which lie all the records that resuming there may repeat. */
    public record Place(String cursor, Offsets point) {}

    Optional<Place> place() {
        return places().get(name);
    }

    void save(Place place) {
        places().put(name, place);
    }

    private Notes<Place> places() {
        return new Notes<>(cassandra, "places", Place.class);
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
