package dev.turnout.keywords;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scores candidates with a linear model, and picks the best. A score is the logarithm of the odds that the phrase names
 * a subject. {@code WeightFit}, among the tests, fits the weights.
 */
record Ranking(double[] forProse, double[] forAnnouncements, Map<String, Double> forWordsOfProse) {
    static final Ranking FITTED = read();

    /** An announcement has only a few subjects, so its keywords after the first must reach this. */
    private static final double LEAST_SCORE = 0;

    /** A long one has more to say: its keywords need less. */
    private static final double LEAST_IN_A_LONG_TEXT = -1.4;

    private static final int LONG_TEXT = 60;

    private static final String GENERIC = "only generic words";
    private static final Feature[] FEATURES = Feature.values();

    private record Scored(Candidate candidate, double score) {}

    /** Told of every candidate, those that were chosen first. */
    interface Verdicts {
        void add(Candidate candidate, @Nullable Double score, @Nullable String droppedAs);
    }

    private static Ranking read() {
        Map<String, String[]> lines = new HashMap<>();
        English.text("weights.txt")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.split(" +", -1))
                .forEach(fields -> lines.put(fields[0], fields));
        IntFunction<double[]> column = index -> Stream.of(Feature.values())
                .mapToDouble(feature -> Double.parseDouble(requireNonNull(lines.get(feature.name()))[index]))
                .toArray();
        return new Ranking(
                column.apply(1),
                column.apply(2),
                lines.values().stream()
                        .filter(fields -> fields.length == 2)
                        .collect(Collectors.toMap(fields -> fields[0], fields -> Double.valueOf(fields[1]))));
    }

    /** The features that name a word: "new" begins few subjects, and "result" ends few. */
    static List<String> wordFeatures(Candidate candidate) {
        String last = candidate.words.get(candidate.words.size() - 1);
        return candidate.words.size() == 1
                ? List.of("only:" + last)
                : List.of("first:" + candidate.words.get(0), "last:" + last);
    }

    List<String> best(Candidates text, int most) {
        List<String> chosen = new ArrayList<>();
        judge(text, most, (candidate, score, droppedAs) -> {
            if (droppedAs == null) {
                chosen.add(candidate.spelling(text));
            }
        });
        return chosen;
    }

    void judge(Candidates text, int most, Verdicts out) {
        List<Scored> ranked = new ArrayList<>();
        // A title such as "Card Night" is better than nothing.
        boolean lastResort = text.all().stream().allMatch(candidate -> flaw(candidate, text) != null);
        for (Candidate candidate : text.all()) {
            String flaw = flaw(candidate, text);
            if (flaw == null
                    || (lastResort
                            && candidate.inTitle
                            && (flaw.equals(GENERIC) ? candidate.whole > 0 : isPlainlyNoName(candidate)))) {
                ranked.add(new Scored(candidate, score(candidate, text)));
            } else {
                out.add(candidate, null, flaw);
            }
        }
        ranked.sort(Comparator.comparingDouble(Scored::score).reversed());
        List<Candidate> chosen = new ArrayList<>();
        for (Scored next : ranked) {
            String droppedAs = text.announcement && !chosen.isEmpty() && isUnlikely(next, text)
                    ? "too unlikely a subject of an announcement"
                    : chosen.size() == most ? "beyond keywords.per-event" : overlap(next.candidate, chosen, text);
            if (droppedAs == null) {
                chosen.add(next.candidate);
            }
            out.add(next.candidate, next.score, droppedAs);
        }
    }

    private static boolean isUnlikely(Scored scored, Candidates text) {
        return text.tokens.size() > LONG_TEXT
                ? scored.score < LEAST_IN_A_LONG_TEXT
                : scored.score < LEAST_SCORE && !scored.candidate.listed;
    }

    /** A heading's capitals can make a name of anything. */
    private static boolean isPlainlyNoName(Candidate candidate) {
        Token word = candidate.head();
        Meaning meaning = Meaning.of(word.singular());
        return candidate.words.size() == 1
                && word.entry().isCommon()
                && !word.entry().isPlace()
                && !Names.isVenue(word)
                && meaning.likeSubjects() > meaning.likeSmallTalk() + 0.1;
    }

    private static @Nullable String overlap(Candidate candidate, List<Candidate> chosen, Candidates text) {
        for (Candidate better : chosen) {
            // In prose, a longer phrase that stands by itself is a subject of its own.
            boolean distinct = (better.listed && candidate.listed)
                    || (!text.announcement && candidate.whole > 0 && candidate.words.size() > 1);
            if (better.spelling(text).equals(candidate.spelling(text)) || (!distinct && better.overlaps(candidate))) {
                return "it overlaps \"" + better.keyword + "\"";
            }
        }
        return null;
    }

    /** Why it can be no subject, whatever its score; null if it can. */
    static @Nullable String flaw(Candidate candidate, Candidates text) {
        if (candidate.listed || (candidate.words.size() == 1 && text.isTitlesSubject(candidate.head()))) {
            return null;
        }
        Token head = candidate.head();
        if (candidate.words.size() == 1
                && head.word().length() < (head.word().charAt(0) > 0x2E80 ? 2 : 3)
                && !head.word().matches(".[#+]")) {
            return "too short";
        }
        if (!text.announcement) {
            // "Kalman" and "Monte Carlo" name subjects in prose; "Bondi Beach" still does not.
            return candidate.words.size() > 1
                            && candidate.ofPlace > 0
                            && Names.isPlaceWord(head)
                            && head.isCapitalised()
                    ? "a place"
                    : null;
        }
        if (candidate.words.size() == 1
                && text.isEnglish()
                && head.entry().nounShare() < 0.1
                && !head.word().endsWith("ing")) {
            return "hardly ever a noun";
        }
        if (candidate.tokens.get(0).entry().kind() == Lexicon.TIMES
                && (candidate.words.size() == 1 || text.isTitlesSubject(head))) {
            return "a time";
        }

        if (candidate.ofPerson + candidate.ofPlace > 0) {
            return candidate.ofPerson > candidate.ofPlace ? "a person" : "a place";
        }
        if (head.entry().isPlace()
                || candidate.tokens.stream().anyMatch(Names::isVenue)
                || (candidate.words.size() > 1 && Lexicon.of(candidate.keyword).isInstance())) {
            return "a place";
        }
        if (candidate.words.stream().allMatch(text::isGeneric)) {
            return GENERIC;
        }
        // Without a tagger, only the title can show that several words are no clause.
        return head.tag() == Tag.UNKNOWN && candidate.words.size() > (candidate.inTitle ? 2 : 1)
                ? "it may be a clause"
                : null;
    }

    private double score(Candidate candidate, Candidates text) {
        double score = 0;
        for (String word : text.announcement ? List.<String>of() : wordFeatures(candidate)) {
            score += forWordsOfProse.getOrDefault(word, 0.0);
        }
        for (Feature feature : FEATURES) {
            score += weighed(feature, candidate, text);
        }
        return score;
    }

    @SuppressWarnings("EnumOrdinal") // The weights are in the order of the features.
    double weighed(Feature feature, Candidate candidate, Candidates text) {
        return (text.announcement ? forAnnouncements : forProse)[feature.ordinal()] * feature.of(candidate, text);
    }
}
