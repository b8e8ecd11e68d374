package dev.turnout.storage.control;

import dev.turnout.core.Waiting;
import dev.turnout.storage.cassandra.Cassandra;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * A reader's request that no micro-batch begin, so that it can read changing views at one point. Nothing but that reader's
 * progress depends on it: the reader checks each row's timestamp, and the speed layer waits only as long as it can afford.
 */
public final class Hold {
    private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** The speed layer waits for at most one part in so many of its time. */
    private static final int SHARE = 4;

    private final Cassandra cassandra;
    private int readers;
    private long credit = LONGEST_NANOS;
    private long earnedAt = System.nanoTime();

    public Hold(Cassandra cassandra) {
        this.cassandra = cassandra;
    }

    /** Asks while some work runs. The work is given what renews the request, which lapses after ten seconds. */
    public <T> T during(Function<Runnable, T> work) {
        synchronized (this) {
            readers++;
        }
        try {
            return work.apply(() -> cassandra.execute(
                    "INSERT INTO turnout.notes (subject, name, document) VALUES ('hold', '', '{}') USING TTL 10"));
        } finally {
            release();
        }
    }

    private synchronized void release() {
        if (--readers == 0) {
            cassandra.execute("DELETE FROM turnout.notes WHERE subject = 'hold' AND name = ''");
        }
    }

    /** The speed layer calls it before each micro-batch. It saves up, since many short waits would serve no long read. */
    public void honour() {
        long started = System.nanoTime();
        credit = Math.min(LONGEST_NANOS, credit + (started - earnedAt) / SHARE);
        earnedAt = started;
        if (credit >= LONGEST_NANOS / 2) {
            while (System.nanoTime() - started < credit && isAsked()) {
                Waiting.sleep(Duration.ofMillis(10));
            }
            credit -= System.nanoTime() - started;
        }
    }

    private boolean isAsked() {
        return cassandra
                        .execute("SELECT document FROM turnout.notes WHERE subject = 'hold' AND name = ''")
                        .one()
                != null;
    }
}
