package dev.turnout.keywords;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** What is weighed of a candidate. {@code weights.txt} has each one's weight, for prose and for announcements. */
enum Feature {
    ANY_PHRASE((phrase, text) -> 1),
    ONE_WORD((phrase, text) -> is(phrase.words.size() == 1)),
    TWO_WORDS((phrase, text) -> is(phrase.words.size() == 2)),
    THREE_WORDS((phrase, text) -> is(phrase.words.size() == 3)),
    ON_THE_ALLOW_LIST((phrase, text) -> is(phrase.listed)),
    ALLOWED_AND_IN_THE_TITLE((phrase, text) -> is(phrase.listed && phrase.inTitle)),
    ALLOWED_AND_REPEATED((phrase, text) -> is(phrase.listed && phrase.occurrences > 1)),
    FIVE_WORDS((phrase, text) -> is(phrase.words.size() == 5)),
    A_WHOLE_PHRASE_OF_ONE_WORD((phrase, text) -> is(phrase.whole > 0 && phrase.words.size() == 1)),
    OFTEN_A_WHOLE_PHRASE((phrase, text) -> log(1 + phrase.whole)),
    HAS_AN_ACRONYM((phrase, text) -> is(phrase.defined)),
    AFTER_A_NOUN((phrase, text) -> phrase.share(phrase.afterNoun)),
    AFTER_AN_EMPTY_WORD((phrase, text) -> phrase.share(phrase.afterEmptyWord)),
    BEGINS_WITH_A_FILLER(
            (phrase, text) -> is(English.isFiller(phrase.tokens.get(0).word()))),
    BEGINS_WITH_A_FREQUENT_WORD((phrase, text) -> log(Math.max(1, text.count(phrase.words.get(0))))),
    BEGINS_WITH_AN_EVERYDAY_WORD((phrase, text) -> familiarity(phrase.tokens.get(0))),
    BEGINS_WITH_A_LONG_WORD((phrase, text) -> Math.min(phrase.words.get(0).length(), 14) / 10.0),
    ONE_EVERYDAY_WORD((phrase, text) -> is(phrase.words.size() == 1) * familiarity(phrase.head())),
    ONE_NAME((phrase, text) -> is(phrase.words.size() == 1) * phrase.share(phrase.capitalised)),
    A_WHOLE_PHRASE((phrase, text) -> is(phrase.whole > 0)),
    BEGINS_A_PHRASE((phrase, text) -> phrase.share(phrase.opening)),
    ENDS_A_PHRASE((phrase, text) -> phrase.share(phrase.closing)),
    REPEATED((phrase, text) -> log(phrase.occurrences)),
    ONE_WORD_REPEATED((phrase, text) -> is(phrase.words.size() == 1) * log(phrase.occurrences)),
    IN_THE_TITLE((phrase, text) -> is(phrase.inTitle)),
    IN_TITLE_AND_TEXT((phrase, text) -> is(phrase.inTitle && phrase.inBody)),
    WORDS_OF_THE_TITLE((phrase, text) -> mean(phrase, token -> is(text.isInTitle(token.singular())))),
    FAR_FROM_THE_START((phrase, text) -> log(1 + phrase.first) / 4),
    IN_A_LONG_TEXT((phrase, text) -> log(text.tokens.size()) / 2 - 2.4),
    FREQUENT_WORDS((phrase, text) -> mean(phrase, token -> log(Math.max(1, text.count(token.singular()))))),
    CAPITALISED((phrase, text) -> phrase.share(phrase.capitalised)),
    NEVER_IN_LOWER_CASE((phrase, text) -> is(phrase.lowerCase == 0)),
    AN_ACRONYM((phrase, text) -> is(phrase.acronym && phrase.words.size() == 1)),
    ENDS_IN_A_NOUN((phrase, text) -> phrase.share(phrase.nounLast)),
    HOLDS_A_VERB((phrase, text) -> phrase.share(phrase.withVerb)),
    BEGINS_WITH_A_VERB((phrase, text) -> is(phrase.tokens.get(0).tag() == Tag.VERB)),
    BEGINS_WITH_AN_ADJECTIVE((phrase, text) -> is(phrase.tokens.get(0).tag() == Tag.ADJECTIVE)),
    BEGINS_WITH_AN_EVERYDAY_ADJECTIVE(
            (phrase, text) -> is(phrase.tokens.get(0).tag() == Tag.ADJECTIVE) * familiarity(phrase.tokens.get(0))),
    ENDS_IN_ING((phrase, text) -> is(phrase.head().word().endsWith("ing"))),
    HYPHENATED((phrase, text) -> is(phrase.keyword.indexOf('-') >= 0)),
    PLURAL((phrase, text) -> phrase.share(phrase.plural)),
    AFTER_AN_ARTICLE((phrase, text) -> phrase.share(phrase.afterArticle)),
    AFTER_A_PREPOSITION((phrase, text) -> phrase.share(phrase.afterPreposition)),
    BEFORE_OF((phrase, text) -> phrase.share(phrase.beforeOf)),
    BEFORE_A_VERB((phrase, text) -> phrase.share(phrase.beforeVerb)),
    IN_A_LIST((phrase, text) -> phrase.share(phrase.amongSigns)),
    GENERIC_WORDS((phrase, text) -> mean(phrase, token -> is(English.isGeneric(token.singular())))),
    BEGINS_WITH_A_GENERIC_WORD((phrase, text) -> is(English.isGeneric(phrase.words.get(0)))),
    ENDS_IN_A_GENERIC_WORD((phrase, text) -> is(English.isGeneric(phrase.head().singular()))),
    FILLER_WORDS((phrase, text) -> mean(phrase, token -> is(English.isFiller(token.word())))),
    LONG_WORDS((phrase, text) -> mean(phrase, token -> Math.min(token.word().length(), 12) / 10.0)),
    UNKNOWN_WORDS((phrase, text) ->
            is(text.isEnglish()) * mean(phrase, token -> is(!token.entry().isKnown() && !token.isUnspaced()))),
    EVERYDAY_WORDS((phrase, text) -> mean(phrase, Feature::familiarity)),
    ENDS_IN_AN_EVERYDAY_WORD((phrase, text) -> familiarity(phrase.head())),
    MOSTLY_A_VERB((phrase, text) -> phrase.head().entry().verbShare()),
    MOSTLY_A_NOUN((phrase, text) -> phrase.head().entry().nounShare()),
    A_KNOWN_COMPOUND((phrase, text) ->
            is(phrase.words.size() > 1 && Lexicon.of(phrase.keyword).isKnown())),
    A_PURSUIT((phrase, text) -> is(phrase.head().entry().isPursuit())),
    AN_ACT((phrase, text) -> isOfKind(phrase, 4, 11, 22)),
    AN_OBJECT((phrase, text) -> isOfKind(phrase, 6)),
    A_QUALITY((phrase, text) -> isOfKind(phrase, 7, 23, 24, 26)),
    AN_IDEA((phrase, text) -> isOfKind(phrase, 9, 10)),
    FOOD((phrase, text) -> isOfKind(phrase, 13)),
    PEOPLE((phrase, text) -> isOfKind(phrase, 14, 18)),
    A_TIME((phrase, text) -> isOfKind(phrase, 28)),
    CLOSE_TO_THE_TEXT((phrase, text) -> 3 * text.closeness(phrase).toText()),
    CLOSE_TO_OTHER_WORDS((phrase, text) -> 3 * text.closeness(phrase).toRest()),
    CLOSE_TO_THE_TITLE((phrase, text) -> 3 * text.closeness(phrase).toTitle()),
    RARE_WORDS((phrase, text) -> mean(phrase, token -> Meaning.of(token.singular()).rarity)),
    BEGINS_WITH_A_RARE_WORD((phrase, text) -> Meaning.of(phrase.words.get(0)).rarity),
    LIKE_A_SUBJECT((phrase, text) ->
            3 * mean(phrase, token -> Meaning.of(token.singular()).likeSubjects() - 0.5)),
    ENDS_LIKE_A_SUBJECT(
            (phrase, text) -> 3 * (Meaning.of(phrase.head().singular()).likeSubjects() - 0.5)),
    LIKE_SMALL_TALK((phrase, text) ->
            3 * mean(phrase, token -> Meaning.of(token.singular()).likeSmallTalk() - 0.5)),
    BEGINS_LIKE_SMALL_TALK(
            (phrase, text) -> 3 * (Meaning.of(phrase.words.get(0)).likeSmallTalk() - 0.5)),
    KNOWN_SUBJECTS((phrase, text) -> mean(phrase, token -> is(Meaning.isListed(token.singular())))),
    PART_OF_A_NAME((phrase, text) -> phrase.share(phrase.ofPerson + phrase.ofPlace));

    private interface Measure {
        double of(Candidate phrase, Candidates text);
    }

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda without state.
    private final Measure measure;

    Feature(Measure measure) {
        this.measure = measure;
    }

    double of(Candidate phrase, Candidates text) {
        return measure.of(phrase, text);
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static double is(boolean condition) {
        return condition ? 1 : 0;
    }

    /** StrictMath, so that every machine breaks near-ties the same way. */
    private static double log(int value) {
        return value < Logarithms.SMALL.length ? Logarithms.SMALL[value] : StrictMath.log(value);
    }

    private static final class Logarithms {
        static final double[] SMALL =
                IntStream.range(0, 1024).mapToDouble(StrictMath::log).toArray();
    }

    private static double familiarity(Token token) {
        return log(1 + token.entry().uses()) / 4;
    }

    private static double mean(Candidate phrase, ToDoubleFunction<Token> measure) {
        double sum = 0;
        for (Token token : phrase.tokens) {
            sum += measure.applyAsDouble(token);
        }
        return sum / phrase.tokens.size();
    }

    private static double isOfKind(Candidate phrase, int... kinds) {
        return is(Arrays.binarySearch(kinds, phrase.head().entry().kind()) >= 0);
    }
}
