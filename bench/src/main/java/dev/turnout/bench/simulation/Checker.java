package dev.turnout.bench.simulation;

import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.handover.ReaderSide;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A reader that is as unlucky as the layers, and holds every value to the guarantees. */
final class Checker {
    private static final List<String> WAYS =
            List.of(Stores.EVERY, Stores.TENTH, "top list", "public table", Stores.NEWEST);

    private final Copy client;
    private final Stores stores;
    private final Map<String, Long> highest = new HashMap<>();
    long reads;

    Checker(Copy client) {
        this.client = client;
        stores = client.stores;
    }

    void step() {
        client.attempt(() -> check(WAYS.get(client.scheduler.random.nextInt(WAYS.size()))));

        Generation serving = stores.control.serving();
        if (serving != null && !stores.isSealed(serving)) {
            throw new Violation("the tables of generation " + serving.number() + " were emptied while it was served");
        }
    }

    /** Whether each way of reading gives the count of the whole log. */
    boolean isExact() {
        return stores.topic == stores.logEnd
                && WAYS.stream().allMatch(way -> check(way) == Stores.count(way, stores.logEnd));
    }

    private long check(String way) {
        // Reads overlap, so each is held to those that had ended when it began.
        long before = highest.getOrDefault(way, 0L);
        long claimed = claimed();
        long value = way.equals("public table")
                ? client.get("read the public table", () -> stores.publicTable.get(Stores.EVERY))
                        .map(Stores.Value::count)
                        .orElse(0L)
                : ReaderSide.read(client::read, generation -> read(generation, way));

        if (value < before || value > Stores.count(way, stores.logEnd)) {
            throw new Violation(
                    "%s: read %d after %d, with %d records in the log".formatted(way, value, before, stores.logEnd));
        }
        if (way.equals(Stores.NEWEST) && value < claimed) {
            throw new Violation(
                    "the newest view has %d of the %d records that are said to be served".formatted(value, claimed));
        }
        highest.merge(way, value, Math::max);
        reads++;
        return value;
    }

    /** How far the serving generation says that its rows reach. */
    private long claimed() {
        return Optional.ofNullable(stores.control.serving())
                .flatMap(serving -> Optional.ofNullable(
                                stores.progress.get(serving.slot().name() + Progress.Stage.DONE))
                        .filter(done -> done.generation() == serving.number()))
                .map(done -> Stores.end(done.offsets()))
                .orElse(0L);
    }

    private Optional<Long> read(Generation generation, String way) {
        String key = way.equals(Stores.NEWEST) ? way + generation.catalogue() : way;
        Optional<Stores.Value> value = way.equals("top list")
                ? row(generation, "leaders", Stores.EVERY)
                : row(generation, "realtimeview", key).or(() -> row(generation, "batchview", key));
        if (!client.get("read the seals", () -> stores.isSealed(generation))) {
            return Optional.empty();
        }
        if (way.equals(Stores.NEWEST) && value.isEmpty()) {
            throw new Violation("generation " + generation.number() + " has no row of its newest view");
        }
        return Optional.of(value.map(Stores.Value::count).orElse(0L));
    }

    private Optional<Stores.Value> row(Generation generation, String stem, String key) {
        return client.get("read " + stem, () -> stores.get(generation, stem, key));
    }
}
