package dev.turnout.core.view;

import java.time.Duration;
import java.util.List;

/**
 * A view counted by event time, as three views that Turnout keeps beside it. Buckets are grouped into <em>periods</em>,
 * and a bucket's <em>slot</em> is its distance from the start of a period.
 */
public record Trend(ViewShape base) {
    /** The window of a trend: the bucket under way, which may be nearly empty, and the whole one before it. */
    public static final int WINDOW = 2;

    /** How many buckets a new generation puts in a period. */
    public static int periodFor(int bucketHours) {
        return bucketHours == 0 ? 0 : 4 * pastFor(bucketHours);
    }

    private static int pastFor(int bucketHours) {
        return bucketHours == 1 ? 24 : 7;
    }

    /** A row holds one key's counts for a period and its {@link #reach}, under the scope {@code SCOPE@PERIOD}. */
    public ViewShape shape() {
        return ViewShape.internal("_trend_" + base.name(), ViewShape.Exposure.UNRANKED, base.keys(), "counts");
    }

    /** The buckets that have data, newest first. Windows end at the first of them. */
    public ViewShape clock() {
        return ViewShape.internal("_clock_" + base.name(), ViewShape.Exposure.RANKED, List.of("bucket"), "count");
    }

    /** For each period, every scope's total counts, its newest slot, and as its measure a checksum of its rows. */
    public ViewShape index() {
        return ViewShape.internal(
                "_index_" + base.name(), ViewShape.Exposure.UNRANKED, List.of("scope"), "newest", "counts");
    }

    /** The view that rows stored under this name belong to: itself, or the one whose trend or final windows they are. */
    public static String viewOf(String stored) {
        return stored.startsWith("_") ? stored.replaceFirst("^_(trend|clock|index|final)_", "") : stored;
    }

    public String table() {
        return "trending_" + base.name();
    }

    public Duration bucket() {
        return Duration.ofHours(base.bucketHours());
    }

    /** The default window, in buckets, and the past that a trend is compared with. */
    public int past() {
        return pastFor(base.bucketHours());
    }

    /** The length of a period, in buckets. */
    public int period() {
        return base.period();
    }

    /** How many buckets before its period a row repeats, so that one row holds all of a key's trend. */
    public int reach() {
        return past() + WINDOW - 1;
    }

    public static String scope(String scope, long period) {
        return scope + "@" + period;
    }

    /** The period in a name that {@link #scope} gave. */
    public static long period(String scope) {
        return Long.parseLong(scope, scope.lastIndexOf('@') + 1, scope.length(), 10);
    }
}
