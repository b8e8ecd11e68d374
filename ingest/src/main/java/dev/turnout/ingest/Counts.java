package dev.turnout.ingest;

import dev.turnout.storage.kafka.Offsets;
import java.util.List;

/** What became of the items so far, and the point in the log that covers those written. */
public record Counts(long sent, long skipped, long rejected, Offsets written) {
    public static final Counts NONE = new Counts(0, 0, 0, Offsets.START);

    public static Counts of(List<Item> items, Offsets written) {
        long sent = items.stream()
                .filter(item -> !(item instanceof Item.Refused || item instanceof Item.Skipped))
                .count();
        long rejected = items.stream().filter(Item.Refused.class::isInstance).count();
        return new Counts(sent, items.size() - sent - rejected, rejected, written);
    }

    public Counts plus(Counts more) {

        return new Counts(
                sent + more.sent, skipped + more.skipped, rejected + more.rejected, written.atLeast(more.written));
    }
}
