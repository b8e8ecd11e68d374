package dev.turnout.keywords;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Scores candidates with a small linear model, and picks the best that are not fragments of each other. */
final class Ranking {
    /** For {@link #features}, in order. {@code WeightFit}, among the tests, fits them to indexed abstracts. */
    static final double[] WEIGHTS = {
        -3.43, -1.71, -0.05, 0.21, 1.07, 0.54, 0.89, 0.66, 0.68, -0.58, -0.30, -0.07, 0.43, -0.24, 0.25, -0.98, -0.25,
        0.41, 0.26, 0.22, -0.50, -0.24, -0.03, 0.02
    };

    private static final double LISTED_BONUS = 3;

    /** An announcement says its subject in its title, whereas an abstract's title is mostly method and result. */
    private static final double ANNOUNCED_TITLE_BONUS = 1.5;

    /** Up to this many words, a text has no room for small talk. */
    private static final int SHORT_TEXT = 60;

    private static final Set<String> ADDRESSING = Set.of(
            "you", "your", "you'll", "you're", "please", "join", "we'll", "let's", "rsvp", "come", "welcome", "i'm",
            "we're", "meet", "pm", "fun");
    private static final Pattern NOUN_ENDING =
            Pattern.compile(".*(ion|ment|ity|ness|ics|ism|ance|ence|ure|er|or|ogy|phy)");
    private static final Pattern ADJECTIVE_ENDING =
            Pattern.compile(".{3,}(ical|ional|ive|ous|able|ible|ful|less|ial|ual|ular|ed)");

    private Ranking() {}

    static List<String> best(Candidates text, int most, double[] weights) {
        boolean announcement = ADDRESSING.stream().anyMatch(text::has);
        Map<Candidate, Double> scores = new LinkedHashMap<>();
        for (Candidate candidate : text.all()) {
            if (isSubject(candidate, text) && (!announcement || isAnnounced(candidate, text.length() <= SHORT_TEXT))) {
                double[] features = features(candidate, text);
                double score = (candidate.listed ? LISTED_BONUS : 0)
                        + (announcement && candidate.inTitle ? ANNOUNCED_TITLE_BONUS : 0);
                for (int i = 0; i < features.length; i++) {
                    score += weights[i] * features[i];
                }
                scores.put(candidate, score);
            }
        }
        List<Candidate> ranked = new ArrayList<>(scores.keySet());
        ranked.sort(Comparator.comparing(scores::get, Comparator.reverseOrder()));
        List<Candidate> chosen = new ArrayList<>();
        for (Candidate candidate : ranked) {
            if (chosen.size() < most
                    && chosen.stream()
                            .noneMatch(better -> better.keyword.equals(candidate.keyword)
                                    || (better.overlaps(candidate) && !(better.listed && candidate.listed)))) {
                chosen.add(candidate);
            }
        }
        return chosen.stream().map(candidate -> candidate.keyword).toList();
    }

    static boolean isSubject(Candidate candidate, Candidates text) {
        if (candidate.listed) {
            return true;
        }
        String last = candidate.last();
        boolean tooShort = candidate.words.size() == 1 && last.length() < 3 && !last.matches(".[#+]");
        return !tooShort
                && !candidate.words.stream().allMatch(English::isGeneric)
                && !(text.isEnglish() && last.endsWith("ed") && !last.endsWith("eed") && last.length() > 4);
    }

    private static boolean isAnnounced(Candidate candidate, boolean shortText) {
        if (candidate.listed) {
            // One everyday word, once, in a long text, is "running late" or "no dogs".
            return shortText
                    || candidate.inTitle
                    || candidate.occurrences > 1
                    || candidate.lowerCase == 0
                    || candidate.words.size() > 1
                    || !English.isWord(candidate.last());
        }
        return !Places.isPlace(candidate) && (shortText ? isMoreThanAName(candidate) : isInsistedOn(candidate));
    }

    /** An announcement is mostly small talk. What it is about is in its title, or comes up again and again. */
    private static boolean isInsistedOn(Candidate candidate) {
        if (!candidate.inTitle) {
            return candidate.words.size() > 1 && candidate.lowerCase > 2 && candidate.whole > 1;
        }
        return candidate.occurrences > (candidate.lowerCase > 0 ? 1 : 3)
                || (candidate.whole > 0
                        && candidate.words.size() == 2
                        && candidate.last().endsWith("ing"));
    }

    /** Two or more capitalised words that come once are most often somebody, or somewhere. */
    private static boolean isMoreThanAName(Candidate candidate) {
        return candidate.lowerCase > 0
                || candidate.occurrences > 1
                || (candidate.whole > 0
                        && (candidate.words.size() == 1
                                || (candidate.inTitle
                                        && candidate.words.stream().allMatch(English::isWord))));
    }

    /** StrictMath, so that every machine breaks near-ties the same way. */
    static double[] features(Candidate candidate, Candidates text) {
        int size = candidate.words.size();
        double seen = candidate.occurrences;
        double wordFrequency = 0;
        double titleWords = 0;
        double generic = 0;
        double rare = 0;
        double letters = 0;
        for (String word : candidate.words) {
            wordFrequency += StrictMath.log(Math.max(1, text.count(word))) / size;
            titleWords += is(text.isInTitle(word)) / size;
            generic += is(English.isGeneric(word)) / size;
            rare += is(!English.isWord(word)) / size;
            letters += Math.min(word.length(), 12) / 10.0 / size;
        }
        String first = candidate.words.get(0);
        String last = candidate.last();
        return new double[] {
            1,
            is(size == 1),
            is(size == 2),
            is(size == 3),
            is(candidate.whole > 0),
            candidate.opening / seen,
            candidate.closing / seen,
            StrictMath.log(seen),
            is(candidate.inTitle),
            (double) candidate.first / text.length(),
            wordFrequency,
            titleWords,
            candidate.capitalised / seen,
            is(candidate.acronym),
            is(NOUN_ENDING.matcher(last).matches()),
            is(ADJECTIVE_ENDING.matcher(last).matches()),
            generic,
            rare,
            letters,
            is(last.endsWith("ing")),
            is(size > 1 && (first.endsWith("ing") || first.endsWith("ed"))),
            is(English.isGeneric(first)),
            is(size == 1) * StrictMath.log(seen),
            candidate.plural / seen
        };
    }

    private static double is(boolean condition) {
        return condition ? 1 : 0;
    }
}
