package dev.turnout.core.record;

import java.io.Serializable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Where Kafka had a record, and when.
 *
 * @param position as {@code topic/partition@offset}; empty if no single record is to blame
 */
public record Origin(String position, long timestamp) implements Serializable {
    public static Origin of(String topic, long partition, long offset, long timestamp) {
        return new Origin(topic + "/" + partition + "@" + offset, timestamp);
    }

    public static Origin unknown(long timestamp) {
        return new Origin("", timestamp);
    }

    /** The later of two records. Either may be unknown. */
    public static @Nullable Origin later(@Nullable Origin one, @Nullable Origin other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        // Of two offsets in one partition, the longer is the greater.
        return Comparator.comparingLong(Origin::timestamp)
                                .thenComparingInt(origin -> origin.position.length())
                                .thenComparing(Origin::position)
                                .compare(one, other)
                        >= 0
                ? one
                : other;
    }
}
