package dev.turnout.sql.instant;

import dev.turnout.sql.expression.Costs;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.jspecify.annotations.Nullable;

/**
 * One query's share of the process: its time, its memory, and its turns on the cores. All queries together get half the cores,
 * in slices, so that a long one holds up neither a short one nor the pipeline.
 */
public final class Allowance implements AutoCloseable {
    public static final Duration LONGEST = Duration.ofMinutes(1);

    private static final long POOL = Runtime.getRuntime().maxMemory() / 4;
    private static final long MOST_BYTES = POOL / 3;

    /** So much is not taken from the pool, so that large results cannot keep small ones out. */
    private static final long OWN_BYTES = 1 << 20;

    private static final long SLICE_NANOS = 20_000_000;
    private static final AtomicLong POOLED = new AtomicLong();
    private static final Semaphore CORES =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

    private final Duration patience;
    private final BooleanSupplier cancelled;
    private final long started = System.nanoTime();
    private long sliceStarted = started;
    private long bytes;
    private long pooled;
    private boolean hasCore;

    /** @param cancelled asked between slices */
    public Allowance(Duration patience, BooleanSupplier cancelled) {
        this.patience = patience;
        this.cancelled = cancelled;
    }

    /** Runs work that needs a core. It must call {@link #tick} often. */
    <T> T computing(Supplier<T> work) {
        CORES.acquireUninterruptibly();
        hasCore = true;
        try {
            return work.get();
        } finally {
            hasCore = false;
            CORES.release();
        }
    }

    void tick() {
        long now = System.nanoTime();
        if (now - sliceStarted < SLICE_NANOS) {
            return;
        }
        if (now - started > patience.toNanos()) {
            throw new Refusal(
                    Refusal.Why.ENDED,
                    "the query ran past the limit of "
                            + (patience.toMillis() < 10_000
                                    ? patience.toMillis() + " ms"
                                    : patience.toSeconds() + " s"));
        }
        if (cancelled.getAsBoolean()) {
            throw new Refusal(Refusal.Why.ENDED, "the query was cancelled");
        }
        if (hasCore) {
            CORES.release();
            CORES.acquireUninterruptibly();
        }
        sliceStarted = System.nanoTime();
    }

    /** Accounts for a row that is kept. */
    @Nullable
    Object[] keep(@Nullable Object[] row) {
        take(16 + size(row));
        return row;
    }

    private static long size(@Nullable Object value) {
        if (value instanceof Object[] values) {
            long size = 16 + 4L * values.length;
            for (Object each : values) {
                size += size(each);
            }
            return size;
        }
        if (value instanceof GenericArrayData list) {
            return size(list.array());
        }
        if (value instanceof GenericInternalRow struct) {
            return size(struct.values());
        }
        if (value instanceof MapData map) {
            return size(map.keyArray()) + size(map.valueArray());
        }
        return value == null
                ? 0
                : value instanceof Long || value instanceof Integer || value instanceof Double
                        ? 24
                        : 56 + (value instanceof ArrayData ? 32 : 4) * Costs.size(value);
    }

    public void take(long more) {
        bytes += more;
        if (bytes > MOST_BYTES) {
            throw new Refusal(
                    Refusal.Why.TOO_LARGE,
                    "the query needs more than its " + (MOST_BYTES >> 20)
                            + " MiB of memory: narrow it, make it a view, or run it with turnout sql");
        }
        while (bytes > OWN_BYTES + pooled) {
            pooled += OWN_BYTES;
            if (POOLED.addAndGet(OWN_BYTES) > POOL) {
                throw new Refusal(Refusal.Why.NOT_NOW, "other queries hold the memory that this one needs: try again");
            }
        }
    }

    /** Gives back all its memory. */
    @Override
    public void close() {
        POOLED.addAndGet(-pooled);
        pooled = 0;
        bytes = 0;
    }
}
