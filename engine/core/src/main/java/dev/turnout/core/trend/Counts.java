package dev.turnout.core.trend;

import dev.turnout.core.view.ViewRow;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The counts in a row of a trend or of its index: those of the slots from {@code first} on. */
public record Counts(int first, long[] values) {
    public static final Counts NONE = new Counts(0, new long[0]);

    /** A window reads millions of rows, and a JSON parser for each would take most of its time. */
    public static Counts of(ViewRow row) {
        String json = row.json();
        int from = json.lastIndexOf('[') + 1;
        int numbers = 0;
        for (int at = from; at < json.length(); at++) {
            numbers += json.charAt(at) == ',' ? 1 : 0;
        }
        int first = Integer.parseInt(json, from, json.indexOf(',', from), 10);
        from = json.indexOf(',', from) + 1;
        long[] values = new long[numbers];
        for (int i = 0; i < numbers; i++) {
            int to = json.indexOf(i < numbers - 1 ? ',' : ']', from);
            values[i] = Long.parseLong(json, from, to, 10);
            from = to + 1;
        }
        return new Counts(first, values);
    }

    /** The last column of a row: the first slot, and then the counts. */
    public List<Long> column() {
        List<Long> column = new ArrayList<>(values.length + 1);
        column.add((long) first);
        for (long value : values) {
            column.add(value);
        }
        return column;
    }

    public int last() {
        return first + values.length - 1;
    }

    public long at(long slot) {
        return slot < first || slot > last() ? 0 : values[(int) slot - first];
    }

    /** So many counts, up to and including that of a slot. */
    public long[] series(int end, int length) {
        long[] series = new long[length];
        for (int i = 0; i < length; i++) {
            series[i] = at(end - length + 1L + i);
        }
        return series;
    }

    /** What a key's counts add to the checksum of its scope. */
    public long checksum(String key, long periodStart) {
        long sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i] == 0 ? 0 : values[i] * checksumOfOne(key, periodStart + first + i);
        }
        return sum;
    }

    /** {@link String#hashCode} would let two keys cancel out. */
    public static long checksumOfOne(String key, long bucket) {
        long hash = bucket;
        for (int i = 0; i < key.length(); i++) {
            hash = (Long.rotateLeft(hash, 29) ^ key.charAt(i)) * 0x9E3779B97F4A7C15L + bucket;
        }
        return new SplittableRandom(hash).nextLong();
    }
}
