package dev.turnout.keywords;

import java.util.List;

/** Scores candidates, and picks the best that are not fragments of each other. */
final class Ranking {
    private Ranking() {}

    static List<String> best(Candidates candidates, int most) {
        return candidates.all().stream().filter(candidate -> candidate.whole > 0).limit(most).map(candidate -> candidate.keyword).toList();
    }
}
