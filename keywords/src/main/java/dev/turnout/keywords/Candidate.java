package dev.turnout.keywords;

import java.util.Collections;
import java.util.List;

/** A phrase that may be a keyword, with the evidence for it. */
final class Candidate {
    final List<String> words;
    final int first;
    String keyword;
    boolean listed;
    boolean inTitle;
    boolean acronym;
    int occurrences;

    /** Occurrences that are a whole phrase, that begin one and that end one. */
    int whole;

    int opening;
    int closing;

    /** Occurrences in which a word of running text is capitalised, as names are. */
    int capitalised;

    /** Occurrences in lower case, which names never are. */
    int lowerCase;

    /** Occurrences, capitalised, after a word such as "at" or "by", as venues and hosts are. */
    int placed;

    /** Occurrences that end in a plural, and so in a noun. */
    int plural;

    Candidate(List<String> words, String keyword, int first) {
        this.words = words;
        this.keyword = keyword;
        this.first = first;
    }

    boolean overlaps(Candidate other) {
        return Collections.indexOfSubList(words, other.words) >= 0
                || Collections.indexOfSubList(other.words, words) >= 0;
    }

    String last() {
        return words.get(words.size() - 1);
    }
}
