package dev.turnout.speed.steps;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What an executor remembers of one state store between micro-batches, so that it need not ask RocksDB. */
final class StoreMemory {
    private final KnownKeys keys = new KnownKeys();
    private final AtomicReference<@Nullable RecentValues> recent = new AtomicReference<>();

    /** Null unless this executor has run every micro-batch so far. */
    @Nullable
    KnownKeys keysAt(long version) {
        return keys.covers(version) ? keys : null;
    }

    /** A task that fails never gives them back, so they hold nothing that was not committed. */
    RecentValues lend(long version, long mostBytes) {
        RecentValues values = recent.getAndSet(null);
        return values != null && values.isOf(version) ? values : new RecentValues(mostBytes, version);
    }

    void giveBack(RecentValues values, long committed) {
        values.reach(committed);
        recent.set(values);
    }
}
