package dev.turnout.sql.operator;

import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewShape;

/** Spreads the members of one large key over many small entries of state. */
final class Buckets {
    /** A change then touches up to this many summaries, and a thousandth of the members. */
    private static final int COUNT = 1024;

    /** So many offsets in a row share a bucket. */
    private static final int RUN = 512;

    private Buckets() {}

    static String of(String member) {
        return Integer.toString(Math.floorMod((member.hashCode() * 0x9E3779B1) >>> 12, COUNT));
    }

    /**
     * Messages that come together share a bucket, so a key whose members are few, or came at once, has few buckets.
     * It depends on the row's identity alone, and is thus the same when the row is withdrawn.
     */
    static String of(Tuple row) {
        String id = row.id();
        return Tuple.isOfMessage(id) ? Integer.toString(Math.floorMod(Tuple.runOf(id, RUN), COUNT)) : of(id);
    }

    static Cell cell(String operator, String key, String bucket) {
        return new Cell(operator, "", key + ViewShape.SEPARATOR + bucket);
    }

    /** The key that a bucket's key belongs to. */
    static String owner(String key) {
        return key.substring(0, key.lastIndexOf(0));
    }
}
