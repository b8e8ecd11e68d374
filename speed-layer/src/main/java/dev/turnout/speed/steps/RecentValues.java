package dev.turnout.speed.steps;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one version of a state store holds for the keys that were last used. In a steady stream most keys come again within seconds, and
 * RocksDB takes ten times as long as the heap to find one. One task at a time has it.
 */
final class RecentValues {
    /** Stands for a key that the store does not have. No value is empty. */
    static final byte[] ABSENT = {};

    private static final int BYTES_PER_ENTRY = 120;

    private final long mostBytes;
    private Map<String, byte[]> newer = new HashMap<>();
    private Map<String, byte[]> older = Map.of();
    private long newerBytes;
    private long version;

    /** How much the present micro-batch has brought. One that is larger than all that fits gains nothing, and nothing more is kept of it. */
    private long broughtBytes;

    RecentValues(long mostBytes, long version) {
        this.mostBytes = mostBytes;
        this.version = version;
    }

    boolean isOf(long wanted) {
        return version == wanted;
    }

    /** Null if it does not know. */
    byte @Nullable [] get(String key) {
        if (broughtBytes > mostBytes) {
            return null;
        }
        byte[] value = newer.get(key);
        return value != null ? value : older.get(key);
    }

    void put(String key, byte[] value) {
        if (broughtBytes > mostBytes) {
            return;
        }
        byte[] before = newer.put(key, value);
        long growth =
                before == null ? (long) BYTES_PER_ENTRY + key.length() + value.length : value.length - before.length;
        newerBytes += growth;
        broughtBytes += growth;
        if (broughtBytes > mostBytes) {
            older = Map.of();
            newer = new HashMap<>();
            newerBytes = 0;
        } else if (newerBytes > mostBytes / 2) {
            older = newer;
            newer = new HashMap<>(2 * older.size());
            newerBytes = 0;
        }
    }

    /** Ends a micro-batch. */
    void reach(long committed) {
        version = committed;
        broughtBytes = 0;
    }
}
