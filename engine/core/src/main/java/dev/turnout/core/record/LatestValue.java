package dev.turnout.core.record;

import dev.turnout.api.Arrival;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * A key's latest value in a keyed topic. Offsets order its values within a partition. They say nothing across
 * partitions, so where a key has been in several, the last of each compete by timestamp. Merging is commutative.
 */
public final class LatestValue<T> implements Serializable {
    private static final long serialVersionUID = 1;

    /** Timestamps may fall as offsets rise, so the last value of a partition that has lost may yet win again. */
    private final List<Version<T>> lastOfEachPartition = new ArrayList<>(1);

    /** A later {@code epoch}, which counts how often the topic had been deleted and created again, always wins. */
    public record Version<T>(int epoch, Arrival arrival, T value) implements Serializable {}

    public static <T> LatestValue<T> of(int epoch, Arrival arrival, T value) {
        return new LatestValue<T>().add(new Version<>(epoch, arrival, value));
    }

    public LatestValue<T> add(Version<T> version) {
        if (lastOfEachPartition.isEmpty()) {
            lastOfEachPartition.add(version);
            return this;
        }
        Predicate<Version<T>> samePartition = known -> known.arrival.partition() == version.arrival.partition();
        boolean outdated = lastOfEachPartition.stream()
                .anyMatch(known -> known.epoch != version.epoch
                        ? known.epoch > version.epoch
                        : samePartition.test(known) && known.arrival.offset() > version.arrival.offset());
        if (!outdated) {
            lastOfEachPartition.removeIf(samePartition.or(known -> known.epoch < version.epoch));
            lastOfEachPartition.add(version);
        }
        return this;
    }

    public LatestValue<T> merge(LatestValue<T> other) {
        other.lastOfEachPartition.forEach(this::add);
        return this;
    }

    /** The last version in each partition that the key has been in. */
    public List<Version<T>> versions() {
        return Collections.unmodifiableList(lastOfEachPartition);
    }

    public T get() {
        return Collections.max(lastOfEachPartition, Comparator.comparing(Version::arrival)).value;
    }
}
