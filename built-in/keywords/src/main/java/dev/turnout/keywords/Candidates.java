package dev.turnout.keywords;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a text's candidates: its noun phrases, their parts, and the user's listed terms. In a language without a
 * tagger, whatever stands between stop words is taken for a noun phrase.
 */
final class Candidates {
    private static final int MOST_WORDS = 5;
    private static final Pattern ELISION = Pattern.compile("^(?:[cdjlmnst]|qu|dell|all|nell|sull|dall|un)'");
    private static final Pattern FIGURE = Pattern.compile("\\d(?![dg]$).*|.*\\d{3}.*|.*-\\d+[ap]m|.");
    private static final Set<String> ROMANCE = Set.of("fr", "es", "pt", "it", "ca");
    private static final Set<String> ARTICLES = Set.of("a", "an", "the");
    private static final Set<String> PREPOSITIONS = Set.of("of", "for", "on", "about", "using");

    final Languages.Detection language;
    final List<Token> tokens;
    final boolean announcement;

    /** The words that are in no phrase, though they are no stop words, and why. */
    final Map<String, String> passedOver = new LinkedHashMap<>();

    private final boolean english;
    private final Names names;
    private final Gist gist;
    private final Map<List<String>, Candidate> found = new LinkedHashMap<>();
    private final Map<String, Integer> wordCounts = new LinkedHashMap<>();
    private final Map<String, Boolean> stops = new HashMap<>();
    private final Set<String> titleWords = new HashSet<>();

    /** For a text whose first line is its title. */
    Candidates(String text, WordLists lists) {
        List<Token> written = Token.split(text);
        language = Languages.detect(text, written);
        english = Languages.takesEnglishWords(language.language());
        tokens = Tagging.apply(
                english
                        ? written
                        : written.stream().map(Candidates::withoutElision).toList(),
                language);
        announcement = !language.language().equals(Languages.ENGLISH) || Announcements.isOne(text, tokens);
        names = new Names(tokens);
        int start = 0;
        for (int at = 0; at < tokens.size(); ) {
            Optional<WordLists.Match> match = lists.match(tokens, at);
            // In prose an allowed term may be part of a longer subject, as in "wireless networking".
            boolean inPhrase =
                    match.map(term -> !announcement && term.keyword() != null).orElse(true)
                            && isInPhrase(at)
                            && match.filter(term -> term.length() > 1).isEmpty();
            if (!inPhrase || !tokens.get(at).joined()) {
                addPhrase(start, at);
                start = at;
            }
            if (match.isPresent()) {
                addListed(match.get(), at);
            }
            at += match.map(WordLists.Match::length).orElse(1);
            start = inPhrase ? start : at;
        }
        addPhrase(start, tokens.size());
        gist = new Gist(wordCounts, titleWords);
    }

    Gist.Closeness closeness(Candidate candidate) {
        if (candidate.closeness == null) {
            candidate.closeness = gist.of(candidate);
        }
        return candidate.closeness;
    }

    Collection<Candidate> all() {
        return found.values();
    }

    int count(String word) {
        return wordCounts.getOrDefault(word, 0);
    }

    boolean isInTitle(String word) {
        return titleWords.contains(word);
    }

    /** Whether a word says nothing by itself. */
    boolean isGeneric(String word) {
        return English.isGeneric(word) || (!english && Languages.isSmallTalk(word));
    }

    boolean isEnglish() {
        return english;
    }

    private static Token withoutElision(Token token) {
        String word = token.word().indexOf('\'') < 0
                ? token.word()
                : ELISION.matcher(token.word()).replaceFirst("");
        return word.equals(token.word()) ? token : Token.of(word, '\'', token.inTitle(), token.tag());
    }

    private boolean isInPhrase(int at) {
        Token token = tokens.get(at);
        if (token.isUnspaced() || isTitlesSubject(token)) {
            return token.tag().isNoun() || !token.isUnspaced();
        }
        if (stops.computeIfAbsent(token.word(), word -> isStop(token))) {
            return false;
        }
        boolean filler = English.isFiller(token.word())
                && !(announcement
                        ? token.inTitle()
                                && token.tag() == Tag.NOUN
                                && token.entry().kind() == Lexicon.ACTS
                        : token.tag().isNoun() || token.tag() == Tag.ADJECTIVE);
        if (filler
                || !(token.tag() == Tag.UNKNOWN
                        || token.tag().isNoun()
                        || token.tag() == Tag.ADJECTIVE
                        || (english && token.tag() == Tag.VERB && mayBeMistagged(token)))) {
            passedOver.putIfAbsent(
                    token.word(),
                    filler ? "a filler word" : token.tag() == Tag.VERB ? "a verb" : "neither a noun nor an adjective");
            return false;
        }
        return true;
    }

    /** In "Sunday Walk", the tagger sees a verb. */
    boolean isTitlesSubject(Token token) {
        return announcement && english && token.inTitle() && Spellings.namesSubject(token.singular());
    }

    /** A participle may describe a noun, and the tagger takes some nouns for verbs. */
    private static boolean mayBeMistagged(Token token) {
        return token.word().endsWith("ing")
                || token.word().endsWith("ed")
                || token.entry().nounShare() > 0.25;
    }

    private boolean isStop(Token token) {
        String word = token.word();
        return language.isStopWord(word)
                || word.indexOf('\'') >= 0
                || ((word.length() < 3 || Markup.hasDigit(word))
                        && FIGURE.matcher(word).matches())
                || (Languages.isStopWordAnywhere(word) && (word.length() < 3 || !English.isWord(token.singular())));
    }

    private void addListed(WordLists.Match match, int at) {
        List<Token> span = tokens.subList(at, at + match.length());
        Token token = span.get(0);
        String keyword = match.keyword();
        if (keyword == null) {
            passedOver.putIfAbsent(spelling(span), "on the boilerplate list");
            return;
        }
        // After a figure, two letters are a unit.
        if (token.word().length() == 2
                && at > 0
                && token.joined()
                && Markup.hasDigit(tokens.get(at - 1).word())) {
            return;
        }
        // "R" is a language and "r" is a slip; so is the R of "R & B" or of an initial.
        if (token.word().length() == 1
                && !token.isUnspaced()
                && (!token.isCapitalised()
                        || (at > 0
                                && at + 1 < tokens.size()
                                && !token.inTitle()
                                && !tokens.get(at + 1).joined()
                                && tokens.get(at + 1).word().length() == 1))) {
            return;
        }
        List<String> words =
                Stream.of(keyword.split(" ", -1)).map(English::singular).toList();
        Candidate candidate = found.computeIfAbsent(words, key -> new Candidate(words, span, keyword, at));
        candidate.keyword = keyword;
        candidate.listed = true;
        words.forEach(word -> countWord(word, token));
        observe(candidate, at, at + match.length(), true, true);
    }

    private void addPhrase(int start, int limit) {
        int end = limit;
        while (end > start && !mayEnd(tokens.get(end - 1))) {
            end--;
        }
        String[] keys = new String[end - start];
        Arrays.setAll(keys, i -> key(tokens.get(start + i)));
        for (int from = start; from < end; from++) {
            countWord(keys[from - start], tokens.get(from));
            for (int to = from + 1; to <= Math.min(end, from + MOST_WORDS); to++) {
                List<Token> span = tokens.subList(from, to);
                if (mayEnd(tokens.get(to - 1))
                        && (english || span.stream().anyMatch(token -> token.tag() != Tag.ADJECTIVE))) {
                    add(Arrays.asList(keys).subList(from - start, to - start), span, from, from == start, to == end);
                }
            }
        }
    }

    private void add(List<String> words, List<Token> span, int from, boolean opens, boolean closes) {
        Candidate candidate = found.get(words);
        if (candidate != null && candidate.listed && candidate.last == from) {
            return;
        }
        if (candidate == null) {
            candidate = new Candidate(words, span, spelling(span), from);
            found.put(words, candidate);
        } else if (!english && !candidate.listed && spelling(span).length() < candidate.keyword.length()) {
            candidate.keyword = spelling(span);
        }
        observe(candidate, from, from + span.size(), opens, closes);
    }

    /** A noun phrase ends in a noun, but in the Romance languages, whose adjectives follow. */
    private boolean mayEnd(Token token) {
        return token.tag().isNoun()
                || token.tag() == Tag.UNKNOWN
                || isTitlesSubject(token)
                || (english
                        ? !token.word().endsWith("ed")
                                && (token.entry().nounShare() > 0.25
                                        || token.word().endsWith("ing"))
                        : ROMANCE.contains(language.language()));
    }

    private String spelling(List<Token> span) {
        StringBuilder phrase = new StringBuilder();
        for (int i = 0; i < span.size(); i++) {
            Token token = span.get(i);
            phrase.append(i == 0 || token.before() == Token.GLUED ? "" : " ")
                    .append(english && i == span.size() - 1 ? token.singular() : token.word());
        }
        return phrase.toString();
    }

    /** Outside English, forms with and without a final s are merged within a text, under the shorter. */
    private String key(Token token) {
        String word = token.word();
        return english || word.length() < 4 || !word.endsWith("s")
                ? token.singular()
                : word.substring(0, word.length() - 1);
    }

    private void countWord(String word, Token token) {
        wordCounts.merge(word, 1, Integer::sum);
        if (token.inTitle()) {
            titleWords.add(word);
        }
    }

    private void observe(Candidate candidate, int from, int to, boolean opens, boolean closes) {
        Token first = tokens.get(from);
        Token head = tokens.get(to - 1);
        String before = from > 0 && first.joined() ? tokens.get(from - 1).word() : "";
        Token after = to < tokens.size() && tokens.get(to).joined() ? tokens.get(to) : null;
        candidate.occurrences++;
        candidate.last = from;
        candidate.inTitle |= first.inTitle();
        candidate.inBody |= !first.inTitle();
        candidate.acronym |= first.isAcronym();
        candidate.whole += one(opens && closes);
        candidate.defined |= to < tokens.size()
                && tokens.get(to).before() == '('
                && tokens.get(to).isAcronym();
        candidate.afterNoun += one(!opens && tokens.get(from - 1).tag().isNoun());
        candidate.afterEmptyWord += one(!opens
                && (English.isFiller(before)
                        || English.isGeneric(before)
                        || tokens.get(from - 1).tag() == Tag.VERB));
        candidate.opening += one(opens);
        candidate.closing += one(closes);
        candidate.nounLast += one(head.tag().isNoun() || head.tag() == Tag.UNKNOWN);
        candidate.capitalised += one(first.joined() && !first.inTitle() && first.isCapitalised());
        candidate.plural += one(!head.singular().equals(head.word()));
        candidate.afterArticle += one(ARTICLES.contains(before));
        candidate.afterPreposition += one(PREPOSITIONS.contains(before));
        candidate.beforeOf += one(after != null && after.word().equals("of"));
        candidate.beforeVerb += one(after != null
                && (after.tag() == Tag.VERB
                        || after.word().equals("is")
                        || after.word().equals("are")));
        candidate.amongSigns += one(first.before() == ','
                || first.before() == '('
                || before.equals("and")
                || (to < tokens.size() && tokens.get(to).before() == '('));
        observeWords(candidate, from, to);
    }

    private void observeWords(Candidate candidate, int from, int to) {
        boolean verb = false;
        boolean capitals = false;
        Names.Kind name = null;
        for (int at = from; at < to; at++) {
            verb |= tokens.get(at).tag() == Tag.VERB;
            capitals |= tokens.get(at).isCapitalised();
            name = name == null && names.isAlwaysCapitalised(tokens.get(at).singular()) ? names.at(at) : name;
        }
        candidate.withVerb += one(verb);
        candidate.lowerCase += one(!capitals);
        candidate.ofPerson += one(name == Names.Kind.PERSON);
        candidate.ofPlace += one(name == Names.Kind.PLACE);
    }

    private static int one(boolean condition) {
        return condition ? 1 : 0;
    }
}
