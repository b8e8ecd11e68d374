package dev.turnout.sql.format;

import dev.turnout.api.UnreadableException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How a window's bounds follow the key of a record, as in ksqlDB. Each takes eight bytes. */
public enum WindowKey {
    NONE(0),

    /** A tumbling or a hopping window has its start there. */
    START(Long.BYTES),

    /** A session has its end, and then its start. */
    SESSION(2 * Long.BYTES);

    private final int bytes;

    WindowKey(int bytes) {
        this.bytes = bytes;
    }

    public byte[] appendTo(byte[] key, long start, long end) {
        ByteBuffer both = ByteBuffer.allocate(2 * Long.BYTES).putLong(end).putLong(start);
        return ByteBuffer.allocate(key.length + bytes)
                .put(key)
                .put(both.array(), both.capacity() - bytes, bytes)
                .array();
    }

    /** The key before the bounds. */
    public byte @Nullable [] own(byte @Nullable [] key) {
        if (this != NONE && (key == null || key.length < bytes)) {
            throw new UnreadableException("the key does not end with a window, as WINDOW_TYPE says");
        }
        return key == null || this == NONE ? key : Arrays.copyOf(key, key.length - bytes);
    }

    /** The start and the end. */
    public long[] bounds(byte[] key, long size) {
        long start = ByteBuffer.wrap(key).getLong(key.length - Long.BYTES);
        return new long[] {start, this == SESSION ? ByteBuffer.wrap(key).getLong(key.length - bytes) : start + size};
    }
}
