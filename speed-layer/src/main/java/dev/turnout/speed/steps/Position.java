package dev.turnout.speed.steps;

import dev.turnout.storage.handover.Added;
import dev.turnout.storage.kafka.Offsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a micro-batch ends, as the checkpoint logs it. The additions are part of it, so a micro-batch that is repeated has the plan that
 * it had the first time.
 *
 * @param additions for each that the plan has, the micro-batch that took it on. That one reads no records
 */
public record Position(Offsets offsets, List<Long> additions) {
    /** No topic can have this name. */
    private static final String ADDITIONS = "+additions";

    public static Position ofSparkJson(String json) {
        Map<String, Map<Integer, Long>> topics =
                new TreeMap<>(Offsets.ofSparkJson(json).topics());
        Map<Integer, Long> additions = topics.remove(ADDITIONS);
        return new Position(
                new Offsets(topics), additions == null ? List.of() : List.copyOf(new TreeMap<>(additions).values()));
    }

    String toSparkJson() {
        Map<String, Map<Integer, Long>> topics = new TreeMap<>(offsets.topics());
        IntStream.range(0, additions.size()).forEach(i -> topics.computeIfAbsent(ADDITIONS, same -> new TreeMap<>())
                .put(i, additions.get(i)));
        return new Offsets(topics).toSparkJson();
    }

    /** The end of a micro-batch that takes on an addition; empty until the topics that are being read have reached its cut. */
    public Optional<Position> taking(Added addition, long microBatch) {
        Offsets cut = addition.cut().offsets();
        Offsets end = offsets.atLeast(cut.in(addition.topics()));
        return end.covers(cut)
                ? Optional.of(new Position(
                        end,
                        Stream.concat(additions.stream(), Stream.of(microBatch)).toList()))
                : Optional.empty();
    }
}
