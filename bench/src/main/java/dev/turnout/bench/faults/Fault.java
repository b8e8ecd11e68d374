package dev.turnout.bench.faults;

/** What the harness does to a running pipeline. Each returns when the pipeline has recovered by itself. */
public enum Fault {
    KILL_IN_MICRO_BATCH(1),
    KILL_WHILE_ARCHIVING(1),
    KILL_WHILE_RECOMPUTING(1),
    KILL_WHILE_CATCHING_UP(1),
    KILL_WITH_OLD_QUERY_STOPPED(1),
    KILL_WHILE_PUBLISHING(1),
    KILL_BEFORE_TRUNCATING(1),
    PAUSED_HOLDER(1),
    KILL_KAFKA(4),
    KILL_CASSANDRA(3),
    FAILING_BATCH_RUN(8),
    FAILING_TRUNCATE(3),
    DELETED_CHECKPOINT(3),
    CORRUPT_CHECKPOINT(3),
    EMPTIED_KEYSPACE(2),
    RETENTION_OF_ARCHIVED(8),
    RETENTION_OF_UNREAD(2),
    ADDED_PARTITION(3),
    RECREATED_TOPIC(3),
    COMPACTION(10),
    TRANSACTIONS(20),
    POISON(19),
    HUGE_EVENT(1);

    private final int share;

    Fault(int share) {
        this.share = share;
    }

    /** How many of a hundred faults are of this kind. Those that take longest to recover from are the rarest. */
    int share() {
        return share;
    }

    boolean replacesPipeline() {
        return compareTo(PAUSED_HOLDER) <= 0;
    }
}
