package dev.turnout.keywords;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives a text's tokens their parts of speech, a sentence at a time. */
final class Tagging {
    private static final String SENTENCE_ENDS = "\n.!?|";
    private static final Map<String, Tag> TAGS = new ConcurrentHashMap<>();

    private Tagging() {}

    /** Tags the tokens. In a language with neither a tagger nor {@link Clues} they stay as they are. */
    static List<Token> apply(List<Token> tokens, Languages.Detection detected) {
        String language = detected.language();
        String latin = Languages.takesEnglishWords(language) ? Languages.ENGLISH : language;
        Tagger tagger = tokens.isEmpty() ? null : Tagger.of(latin).orElse(null);
        if (tagger == null) {
            return Clues.of(language)
                    .map(clues -> clues.tag(tokens, detected::isStopWord))
                    .orElse(tokens);
        }
        List<Token> tagged = new ArrayList<>(tokens.size());
        for (int start = 0, end = 1; end <= tokens.size(); end++) {
            if (end == tokens.size() || SENTENCE_ENDS.indexOf(tokens.get(end).before()) >= 0) {
                tag(tokens.subList(start, end), tagger, latin.equals(Languages.ENGLISH), tagged);
                start = end;
            }
        }
        return tagged;
    }

    private static void tag(List<Token> sentence, Tagger tagger, boolean english, List<Token> out) {
        // A heading capitalises every word, and the tagger would take them all for names.
        boolean heading = english && isHeading(sentence);
        List<String> words = new ArrayList<>();
        int[] places = new int[sentence.size()];
        for (int i = 0; i < places.length; i++) {
            Token token = sentence.get(i);
            if (i > 0 && !token.joined()) {
                words.add(String.valueOf(token.before()));
            }
            places[i] = words.size();
            words.add(
                    heading
                                    && (token.entry().isCommon()
                                            || English.isFiller(token.word())
                                            || Languages.isStopWordAnywhere(token.word()))
                            ? token.word()
                            : token.text());
        }
        words.add(".");
        String[] tags = tagger.tag(words);
        for (int i = 0; i < places.length; i++) {
            Token token = sentence.get(i);
            Tag tag = TAGS.computeIfAbsent(tags[places[i]], Tag::of);
            boolean untaggable = token.tag() != Tag.UNKNOWN || token.text().charAt(0) > 0x2FF;
            out.add(untaggable ? token : token.tagged(english ? token.entry().corrected(tag, token.word()) : tag));
        }
    }

    private static boolean isHeading(List<Token> sentence) {
        int capitalised = 0;
        for (Token token : sentence) {
            capitalised += token.isCapitalised() ? 1 : 0;
        }
        return 2 * capitalised > sentence.size();
    }
}
