package dev.turnout.keywords;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a text's candidates: the phrases between its stop words, their parts, and the user's listed terms. */
final class Candidates {
    private static final int MOST_WORDS = 4;
    private static final Pattern ELISION = Pattern.compile("^(?:[cdjlmnst]|qu|dell|all|nell|sull|dall|un)'");
    private static final Pattern FIGURE = Pattern.compile("\\d(?![dg]$).*|.*\\d{3}.*|.*-\\d+[ap]m|.");

    private final List<Token> tokens;
    private final List<String> singulars = new ArrayList<>();
    private final Languages.Detection language;
    private final boolean english;
    private final Map<List<String>, Candidate> found = new LinkedHashMap<>();
    private final Map<String, Integer> wordCounts = new HashMap<>();
    private final Map<String, Boolean> breaks = new HashMap<>();
    private final Set<String> titleWords = new HashSet<>();

    Candidates(List<Token> written, Languages.Detection language, WordLists lists) {
        this.language = language;
        english = language.language().equals(Languages.ENGLISH);
        tokens = written.stream().map(this::withoutElision).toList();
        tokens.forEach(token -> singulars.add(English.singular(token.word())));
        int start = 0;
        for (int at = 0; at < tokens.size(); ) {
            Optional<WordLists.Match> match = lists.match(tokens, singulars, at);
            if (match.isPresent() || isBreak(at) || !tokens.get(at).joined()) {
                addPhrase(start, at);
                start = at;
            }
            if (match.isPresent()) {
                addListed(match.get().keyword(), at);
                at += match.get().length();
                start = at;
            } else if (isBreak(at++)) {
                start = at;
            }
        }
        addPhrase(start, tokens.size());
    }

    Collection<Candidate> all() {
        return found.values();
    }

    int length() {
        return tokens.size();
    }

    boolean isEnglish() {
        return english;
    }

    boolean has(String word) {
        for (Token token : tokens) {
            if (token.word().equals(word)) {
                return true;
            }
        }
        return false;
    }

    int count(String word) {
        return wordCounts.getOrDefault(word, 0);
    }

    boolean isInTitle(String word) {
        return titleWords.contains(word);
    }

    private Token withoutElision(Token token) {
        if (english || token.word().indexOf('\'') < 0) {
            return token;
        }
        String word = ELISION.matcher(token.word()).replaceFirst("");
        return word.equals(token.word()) ? token : new Token(word, word, false, token.inTitle());
    }

    private boolean isBreak(int at) {
        return breaks.computeIfAbsent(tokens.get(at).word(), word -> isBreak(word, singulars.get(at)));
    }

    private boolean isBreak(String word, String singular) {
        return language.isStopWord(word)
                || English.isFiller(word)
                || word.indexOf('\'') >= 0
                || (mayBeFigure(word) && FIGURE.matcher(word).matches())
                || (Languages.isStopWordAnywhere(word) && (word.length() < 3 || !English.isWord(singular)));
    }

    /** Spares most words the pattern. */
    private static boolean mayBeFigure(String word) {
        return word.length() < 3 || Markup.hasDigit(word);
    }

    private void addListed(@Nullable String keyword, int at) {
        Token token = tokens.get(at);
        // "R" is a language and "r" is a slip; so is the R of "R & B" or of an initial.
        if (keyword == null
                || (token.word().length() == 1
                        && (!token.isCapitalised()
                                || (at > 0
                                        && at + 1 < tokens.size()
                                        && !token.inTitle()
                                        && !tokens.get(at + 1).joined()
                                        && tokens.get(at + 1).word().length() == 1)))) {
            return;
        }
        List<String> words =
                Stream.of(keyword.split(" ", -1)).map(English::singular).toList();
        Candidate candidate = found.computeIfAbsent(words, key -> new Candidate(words, keyword, at));
        candidate.keyword = keyword;
        candidate.listed = true;
        candidate.lowerCase += token.isCapitalised() ? 0 : 1;
        words.forEach(word -> countWord(word, token));
        observe(candidate, token, true, true);
    }

    private void addPhrase(int start, int end) {
        for (int from = start; from < end; from++) {
            countWord(key(from), tokens.get(from));
            for (int to = from + 1; to <= Math.min(end, from + MOST_WORDS); to++) {
                List<String> words =
                        IntStream.range(from, to).mapToObj(this::key).toList();
                String keyword = tokens.subList(from, to - 1).stream()
                                .map(token -> token.word() + " ")
                                .collect(joining())
                        + (english ? singulars.get(to - 1) : tokens.get(to - 1).word());
                int first = from;
                Candidate candidate = found.computeIfAbsent(words, key -> new Candidate(words, keyword, first));
                if (!candidate.listed && keyword.length() < candidate.keyword.length()) {
                    candidate.keyword = keyword;
                }
                observe(candidate, tokens.get(from), from == start, to == end);
                candidate.lowerCase += tokens.subList(from, to).stream().noneMatch(Token::isCapitalised) ? 1 : 0;
                candidate.placed += tokens.get(from).isCapitalised() && Places.isLedInto(tokens, start) ? 1 : 0;
                candidate.plural +=
                        singulars.get(to - 1).equals(tokens.get(to - 1).word()) ? 0 : 1;
            }
        }
    }

    /** Outside English, forms with and without a final s are merged within a text, under the shorter. */
    private String key(int at) {
        String word = tokens.get(at).word();
        return english || word.length() < 4 || !word.endsWith("s")
                ? singulars.get(at)
                : word.substring(0, word.length() - 1);
    }

    private void countWord(String word, Token token) {
        wordCounts.merge(word, 1, Integer::sum);
        if (token.inTitle()) {
            titleWords.add(word);
        }
    }

    private static void observe(Candidate candidate, Token first, boolean opens, boolean closes) {
        candidate.occurrences++;
        candidate.inTitle |= first.inTitle();
        candidate.acronym |= first.isAcronym();
        candidate.whole += opens && closes ? 1 : 0;
        candidate.opening += opens ? 1 : 0;
        candidate.closing += closes ? 1 : 0;
        candidate.capitalised += first.joined() && !first.inTitle() && first.isCapitalised() ? 1 : 0;
    }
}
