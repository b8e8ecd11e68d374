package dev.turnout.speed.steps;

/**
 * A Bloom filter of every key that a state store has ever held. Most keys of a backlog are new, and asking RocksDB for
 * one costs as much as writing it.
 */
final class KnownKeys {
    /** The filter takes one MiB. As it fills, more lookups go to RocksDB, and no answer is wrong. */
    private static final int WORD_BITS = 17;

    private long[] words = {};
    /** The store's versions up to this one hold no other key. */
    private volatile long version;

    boolean covers(long wanted) {
        return version >= wanted;
    }

    void reach(long committed) {
        version = Math.max(version, committed);
    }

    boolean mayHave(String key) {
        long hash = mixed(key);
        return words.length > 0 && (words[wordOf(hash)] & bitsOf(hash)) == bitsOf(hash);
    }

    /** An attempt of the task that Spark has given up on may still be running. */
    synchronized void add(String key) {
        words = words.length > 0 ? words : new long[1 << WORD_BITS];
        long hash = mixed(key);
        words[wordOf(hash)] |= bitsOf(hash);
    }

    private static long mixed(String key) {
        return key.hashCode() * 0x9E3779B97F4A7C15L;
    }

    private static int wordOf(long hash) {
        return (int) (hash >>> (Long.SIZE - WORD_BITS));
    }

    /** A shift takes only the low six bits of its distance. */
    private static long bitsOf(long hash) {
        return (1L << (hash >>> 41)) | (1L << (hash >>> 35)) | (1L << (hash >>> 29));
    }
}
