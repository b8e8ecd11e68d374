package dev.turnout.keywords;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parts of speech for languages that have no model, from the little word before a word and from its ending. What follows an
 * article, stands in a title or a list, or is capitalised, is a noun. What has no such sign is most likely a verb.
 */
record Clues(Set<String> beforeNouns, Pattern verb, Pattern adjective, boolean adjectivesFollow) {
    private static final String IBERIAN_ADJECTIVE =
            ".{2,}(al|ales|ais|als|ic|ic[oa]s?|iv[oa]s?|iu|os[oa]s?|an[oa]s?|ari[oa]s?|ári[oa]s?|ist[ae]s?|ble|bles|vel|il|iles|[ai]d[oa]s?|nte|ntes|ern[oa]s?|és|ès|esa|ol|ola|ital)";

    private static final Map<String, Clues> BY_LANGUAGE = Map.of(
            "es",
                    of(
                            "el la los las un una unos unas del al de en con sobre por y e o su sus tu tus mi nuestro nuestra nuestros nuestras este esta estos estas cada más hacer practicar",
                            ".{2,}(ar|er|ir|mos|[áé]is|ando|iendo|mente|r[áé]n?|r(se|te|nos|l[oae]s?)|aron)",
                            IBERIAN_ADJECTIVE,
                            true),
            "pt",
                    of(
                            "o a os as um uma do da dos das no na nos nas ao de em com sobre por pelo pela e ou seu sua seus suas nosso nossa este esta cada mais fazer",
                            ".{2,}(ar|er|ir|mos|ndo|mente|rá|rão|aram|-(se|nos|l[oa]s?))",
                            IBERIAN_ADJECTIVE,
                            true),
            "ca",
                    of(
                            "el la els les un una uns unes del dels al als de en amb sobre pel i o seu seva teu nostre nostra aquest aquesta cada més fer",
                            ".{2,}(ar|ir|[dtu]re|em|eu|rà|ran|-(se|nos|hi|te))",
                            IBERIAN_ADJECTIVE,
                            true),
            "it",
                    of(
                            "il lo la i gli le un uno una del dello della dei degli delle al allo alla ai alle nel nella nei sul sulla sui dal dalla di in con su e o suo sua nostro nostra questo questa ogni fare",
                            ".{2,}(are|ere|ire|amo|emo|ete|ando|endo|mente|rà|ranno|r(si|vi|ci|l[oaie]))",
                            ".{2,}(al[ei]|ic[oaih]e?|iv[oaie]|os[oaie]|an[oaie]|ari[oae]?|il[ei]|nt[ei]|es[ei]|ern[oaie]|[aiu]t[oaie])",
                            true),
            "nl",
                    of(
                            "de het een van over met voor in op en of je jouw onze ons deze dit elke meer gaan",
                            "ge.{3,}(d|t|en)|.{3,}(ert|eert|lt|kt)",
                            ".{2,}(ige|ische|lijke|ele|ale|ieve|se|ende|re|ke|te|ne|de)",
                            false));

    private static Clues of(String beforeNouns, String verb, String adjective, boolean adjectivesFollow) {
        return new Clues(
                Set.of(beforeNouns.split(" ")), Pattern.compile(verb), Pattern.compile(adjective), adjectivesFollow);
    }

    static Optional<Clues> of(String language) {
        return Optional.ofNullable(BY_LANGUAGE.get(language));
    }

    /** Its stop words are left out of phrases whatever their tags. */
    List<Token> tag(List<Token> tokens, Predicate<String> isStopWord) {
        List<Token> tagged = new ArrayList<>();
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            boolean beforeWord = at + 1 < tokens.size()
                    && tokens.get(at + 1).joined()
                    && !isStopWord.test(tokens.get(at + 1).word());
            tagged.add(
                    token.tag() != Tag.UNKNOWN
                            ? token
                            : token.tagged(
                                    isStopWord.test(token.word())
                                            ? Tag.OTHER
                                            : tag(
                                                    token,
                                                    at > 0 && token.joined() ? tagged.get(at - 1) : null,
                                                    beforeWord)));
        }
        return tagged;
    }

    private Tag tag(Token token, @Nullable Token before, boolean beforeWord) {
        boolean introduced = token.before() == '\'' || (before != null && beforeNouns.contains(before.word()));
        boolean afterNoun = before != null && before.tag().isNoun();
        if (token.isCapitalised() && before != null && !token.inTitle()) {
            return Tag.PROPER_NOUN;
        }
        if (verb.matcher(token.word()).matches() && !Meaning.isListed(token.word())) {
            return Tag.VERB;
        }
        if (adjective.matcher(token.word()).matches() && (adjectivesFollow ? afterNoun : beforeWord)) {
            return Tag.ADJECTIVE;
        }
        boolean listed = before == null && ",:(/-".indexOf(token.before()) >= 0 && !beforeWord;
        return introduced
                        || listed
                        || token.inTitle()
                        || (!adjectivesFollow && before != null && before.tag() == Tag.ADJECTIVE)
                ? Tag.NOUN
                : Tag.VERB;
    }
}
