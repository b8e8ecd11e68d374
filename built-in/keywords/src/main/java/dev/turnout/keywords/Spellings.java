package dev.turnout.keywords;

import java.util.Optional;
import java.util.stream.Stream;

/** One spelling for each subject, so that its events count together. It depends on the keyword alone. */
final class Spellings {
    private static final double SAME_MEANING = 0.75;

    private Spellings() {}

    /** An activity is named by its form in -ing, and a compound as the dictionary has it. */
    static String of(String keyword) {
        String closed = keyword.replace(" ", "").replace("-", "");
        if (closed.length() == keyword.length()) {
            return activity(keyword).orElse(keyword);
        }
        String open = keyword.replace('-', ' ');
        return Lexicon.of(open).isKnown()
                ? open
                : closed.length() == keyword.length() - 1
                                && !Lexicon.of(keyword).isKnown()
                                && Lexicon.of(closed).isCommon()
                        ? of(closed)
                        : keyword;
    }

    /** A hike is hiking, but a train is no training, nor a market marketing. */
    static Optional<String> activity(String word) {
        Lexicon.Entry entry = Lexicon.of(word);
        if (word.length() < 3 || entry.kind() != Lexicon.ACTS || entry.verbShare() == 0) {
            return Optional.empty();
        }
        return Stream.of(word.replaceFirst("e$", ""), word + word.charAt(word.length() - 1))
                .map(stem -> stem + "ing")
                .filter(form -> Lexicon.of(form).kind() == Lexicon.ACTS
                        && Meaning.dot(Meaning.of(word).vector, Meaning.of(form).vector) > SAME_MEANING)
                .findFirst();
    }

    /** The inverse of {@link #activity}. */
    static Optional<String> baseOf(String word) {
        String stem = word.replaceFirst("ing$", "");
        return Stream.of(stem, stem + "e", stem.replaceFirst(".$", ""))
                .filter(base -> !English.isGeneric(base) && activity(base).equals(Optional.of(word)))
                .findFirst();
    }

    /** Whether a word is a listed subject, or the short name of one, as "walk" is. */
    static boolean namesSubject(String word) {
        return Meaning.isListed(word)
                || activity(word).filter(Meaning::isListed).isPresent();
    }
}
