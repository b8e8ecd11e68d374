package dev.turnout.core.flow;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Shares out one task's work among the views and sources that it is done for. */
public final class Meter {
    /** Reading the clock for every view of every record would cost a tenth of a cheap view. */
    private static final int RECORDS_PER_SAMPLE = 16;

    private final Map<String, Account> accounts = new HashMap<>();
    private @Nullable Account current;
    private int weight;
    private long since;

    /** What has been booked to one name. */
    public static final class Account {
        private long nanos;
        private long rowsIn;
        private long rowsOut;

        void read() {
            rowsIn++;
        }

        public void wrote(int rows) {
            rowsOut += rows;
        }
    }

    public Account of(String name) {
        Account account = accounts.get(name);
        if (account == null) {
            account = new Account();
            accounts.put(name, account);
        }
        return account;
    }

    /** Times all work from now on. */
    public void timeAll() {
        weight = 1;
    }

    /** Times the next record, or not, by chance. One that is timed stands for those that are not. */
    public void sample() {
        weight = ThreadLocalRandom.current().nextInt(RECORDS_PER_SAMPLE) == 0 ? RECORDS_PER_SAMPLE : 0;
    }

    /** Books the time from now on to an account, or with null to none. Returns the one before, to go back to. */
    public @Nullable Account switchTo(@Nullable Account next) {
        Account before = current;
        if (weight > 0) {
            long now = System.nanoTime();
            if (before != null) {
                before.nanos += weight * (now - since);
            }
            since = now;
        }
        current = next;
        return before;
    }

    /** All that has been booked since the last call. */
    public Map<String, Cost> take() {
        Map<String, Cost> costs = new HashMap<>();
        accounts.forEach((name, its) -> costs.put(name, new Cost(its.nanos, its.rowsIn, its.rowsOut, 0)));
        accounts.clear();
        return costs;
    }
}
