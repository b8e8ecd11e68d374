package dev.turnout.bench.faults;

/** What the harness does to a running pipeline. Each returns when the pipeline has recovered by itself. */
public enum Fault {
    KILL_IN_MICRO_BATCH(2),
    KILL_WHILE_ARCHIVING(1),
    KILL_WHILE_RECOMPUTING(1),
    KILL_WHILE_CATCHING_UP(1),
    KILL_WITH_OLD_QUERY_STOPPED(1),
    KILL_WHILE_PUBLISHING(1),
    KILL_BEFORE_TRUNCATING(1),
    KILL_WHILE_ADDING_VIEWS(2),
    PAUSED_WHILE_TRUNCATING(1),
    PAUSED_HOLDER(1),
    PAUSED_ALONE(2),
    LOST_TENURE(6),
    KILL_KAFKA(2),
    KILL_CASSANDRA(2),
    FAILING_BATCH_RUN(6),
    FAILING_TRUNCATE(2),
    DELETED_CHECKPOINT(2),
    CORRUPT_CHECKPOINT(2),
    EMPTIED_KEYSPACE(1),
    EMPTIED_TABLE(2),
    LOST_WRITES(2),
    DROPPED_PUBLIC_TABLE(1),
    RETENTION_OF_ARCHIVED(14),
    RETENTION_OF_UNREAD(1),
    ADDED_PARTITION(3),
    RECREATED_TOPIC(1),
    COMPACTION(4),
    TRANSACTIONS(12),
    POISON(12),
    POISONED_VIEWS(4),
    LOOPING_VIEW(1),
    FOREIGN_TOPIC(2),
    INTERRUPTED_INGEST(3),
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
