package dev.turnout.keywords;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A phrase that may be a keyword, with the evidence for it. Most fields count the occurrences of which they are true. */
final class Candidate {
    final List<String> words;

    /** The tokens of its first occurrence, and where that is. */
    final List<Token> tokens;

    final int first;
    int last;
    Gist.@Nullable Closeness closeness;
    String keyword;
    boolean listed;
    boolean inTitle;
    boolean inBody;
    boolean acronym;

    /** Its acronym follows it in brackets. */
    boolean defined;

    int occurrences;

    /** It is a whole noun phrase; it begins one; it ends one. */
    int whole;

    int opening;
    int closing;

    /** Within its phrase it follows a noun; a word that says little. */
    int afterNoun;

    int afterEmptyWord;

    /** Its last word is tagged as a noun. */
    int nounLast;

    /** One of its words is tagged as a verb. */
    int withVerb;

    /** A word of running text is capitalised, as names are. */
    int capitalised;

    int lowerCase;
    int plural;
    int afterArticle;
    int afterPreposition;
    int beforeOf;
    int beforeVerb;

    /** It is an item of a list, or stands in brackets or before them. */
    int amongSigns;

    /** It is part of the name of a person, or of a place. */
    int ofPerson;

    int ofPlace;

    Candidate(List<String> words, List<Token> tokens, String keyword, int first) {
        this.words = words;
        this.tokens = tokens;
        this.keyword = keyword;
        this.first = first;
    }

    boolean overlaps(Candidate other) {
        return Collections.indexOfSubList(words, other.words) >= 0
                || Collections.indexOfSubList(other.words, words) >= 0;
    }

    /** As it is counted. Prose is taken at its word. */
    String spelling(Candidates text) {
        return listed || !text.isEnglish() || !text.announcement ? keyword : Spellings.of(keyword);
    }

    Token head() {
        return tokens.get(tokens.size() - 1);
    }

    double share(int count) {
        return (double) count / occurrences;
    }
}
