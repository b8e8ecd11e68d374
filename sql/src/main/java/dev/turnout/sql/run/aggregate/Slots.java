package dev.turnout.sql.run.aggregate;

import java.io.Serializable;

/** Shares out the places of a tally among the aggregates of one {@code GROUP BY}. */
public final class Slots implements Serializable {
    private static final long serialVersionUID = 1;

    private int sums;
    private int decimals;
    private int peaks;
    private char mark = 'a';

    /** The first of so many whole sums. */
    int takeSums(int count) {
        sums += count;
        return sums - count;
    }

    int takeDecimal() {
        return decimals++;
    }

    int takePeak() {
        return peaks++;
    }

    /** The first character of one aggregate's elements. */
    char takeMark() {
        return mark++;
    }

    int sums() {
        return sums;
    }
}
