package dev.turnout.core.trend;

import dev.turnout.core.view.Trend;

/**
 * Scores keys by how far their count exceeds what their past predicts, in standard deviations of a Poisson count. The
 * prediction grows with the rest of the scope, so a busy hour does not make every key trend. A key's series is its past
 * and then its window, and every key of the scope must be added before one is scored.
 */
public final class Scores {
    private static final int LEAST_COUNT = 3;
    private static final double LEAST_SCORE = 3;

    /** A past that holds less than this share of what its window holds is no past to compare with. */
    private static final int LEAST_PAST_SHARE = 10;

    private final int past;
    private final int window;
    private long known;
    private long allBefore;
    private long allNow;
    private long mostNow;

    /** @param known how many buckets of the past are known to lie within the history */
    public Scores(int past, int window, long known) {
        this.past = past;
        this.window = window;
        this.known = known;
    }

    /** In hundredths, the most that a key can score in the default window, whatever the others do; 0 if it cannot trend. */
    static long highest(long count, long before, int past) {
        double score = count < LEAST_COUNT ? 0 : score(count, before * ((double) Trend.WINDOW / past));
        return score < LEAST_SCORE ? 0 : Math.round(score * 100);
    }

    public void add(long[] series) {
        add(series, count(series));
    }

    /** Adds many keys as one, given the greatest count that any of them has in the window. */
    public void add(long[] series, long most) {
        allBefore += before(series);
        allNow += count(series);
        mostNow = Math.max(mostNow, most);
        for (int i = 0; i < past; i++) {
            known = series[i] > 0 ? Math.max(known, past - i) : known;
        }
    }

    /** The key that has most is left out of the share, or a great burst would hide itself. */
    public boolean lacksPast() {
        return allNow > 0 && (allBefore == 0 || allBefore * LEAST_PAST_SHARE < allNow - mostNow);
    }

    /** Given the series of all keys together: whether it is plain that none of them trends. */
    public boolean rulesOut(long[] total) {
        return before(total) == 0 || count(total) < LEAST_COUNT;
    }

    /** False if the key cannot trend, whatever other keys are yet to be added. */
    public boolean mayRise(long[] series) {
        return rises(series, before(series) * ((double) window / past));
    }

    public boolean rises(long[] series, double expected) {
        return count(series) >= LEAST_COUNT && score(series, expected) >= LEAST_SCORE;
    }

    public double expected(long[] series) {
        long before = before(series);
        double growthOfOthers = allBefore == before ? 0 : (double) (allNow - count(series)) / (allBefore - before);
        return before * Math.max(growthOfOthers, (double) window / known);
    }

    public double score(long[] series, double expected) {
        return score(count(series), expected);
    }

    private static double score(long count, double expected) {
        return (count - expected) / Math.sqrt(expected + 1);
    }

    public long count(long[] series) {
        return sum(series, past, series.length);
    }

    private long before(long[] series) {
        return sum(series, 0, past);
    }

    public static long sum(long[] series, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += series[i];
        }
        return sum;
    }
}
