package dev.turnout.sql.run;

import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewShape;

/** Spreads the members of one large key over many small entries of state. */
public final class Buckets {
    /** A change then touches up to this many summaries, and a thousandth of the members. */
    private static final int COUNT = 1024;

    /** So many offsets in a row share a bucket. */
    private static final int RUN = 1024;

    private Buckets() {}

    /** The bucket of a distinct value. There are so many that few values ever share one. */
    static String ofValue(String value) {
        return Integer.toString(hash(value));
    }

    /** A hash of twenty bits. */
    private static int hash(String text) {
        return (text.hashCode() * 0x9E3779B1) >>> 12;
    }

    /**
     * Messages that come together share a bucket, so a key whose members are few, or came at once, has few buckets.
     * It depends on the row's identity alone, and is thus the same when the row is withdrawn.
     */
    static String of(Tuple row) {
        String id = row.id();
        if (Tuple.isOfMessage(id)) {
            return Integer.toString(Math.floorMod(Tuple.runOf(id, RUN), COUNT));
        }
        // After a join that dropped its id, a row bears its bucket's name. To hash that again would merge buckets.
        int number = id.length() <= 4 ? org.apache.commons.lang3.math.NumberUtils.toInt(id, -1) : -1;
        return Integer.toString((number < 0 ? hash(id) : number) % COUNT);
    }

    public static Cell cell(String operator, String key, String bucket) {
        return new Cell(operator, "", key + ViewShape.SEPARATOR + bucket);
    }

    /** The key that a bucket's key belongs to. */
    public static String owner(String key) {
        return key.substring(0, key.lastIndexOf(0));
    }
}
