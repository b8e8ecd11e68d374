package dev.turnout.feeds;

import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.Sorter;
import dev.turnout.ingest.SourceContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A connection as a feed. What differs between services is its {@link Protocol}, and how it keeps its {@link Place}. */
record StreamFeed(Inbox inbox, SourceContext context, Protocol protocol, Place place) implements Feed {
    interface Protocol {
        Protocol PLAIN = message -> message;

        /** The record in a message, or null if it only prepares one. */
        byte @Nullable [] record(byte[] message);
    }

    interface Place {
        /** The cursor after a message. */
        long after(byte[] message);
    }

    /** For a stream that cannot resume: the cursor is when we last heard from it, and the time since then is a gap. */
    static StreamFeed unresumable(Inbox inbox, SourceContext context, Protocol protocol) {
        try {
            long now = System.currentTimeMillis();
            context.cursor()
                    .ifPresent(last ->
                            context.recordGap(Long.parseLong(last), now, "not connected; this stream cannot resume"));
            // Without a first cursor, a crash before the first acknowledgement would leave no trace of its gap.
            inbox.put(new byte[0]);
        } catch (RuntimeException e) {
            inbox.close();
            throw e;
        }
        return new StreamFeed(inbox, context, protocol, message -> inbox.oldestTaken());
    }

    @Override
    public Optional<Chunk> next() {
        List<Item> items = new ArrayList<>();
        long cursor = 0;
        Sorter sorter = context.sorter();
        for (byte[] message : inbox.take()) {
            byte[] record = protocol.record(message);
            if (record != null && record.length > 0) {
                items.addAll(sorter.sort(record, context::name));
            }
            cursor = place.after(message);
        }
        return Optional.of(new Chunk(items, cursor == 0 ? null : Long.toString(cursor)));
    }

    @Override
    public void close() {
        inbox.close();
    }

    @Override
    public boolean overlaps() {
        return true;
    }
}
