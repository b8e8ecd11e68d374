package dev.turnout.keywords;

import static java.util.Objects.requireNonNull;

import com.optimaize.langdetect.LanguageDetector;
import com.optimaize.langdetect.LanguageDetectorBuilder;
import com.optimaize.langdetect.i18n.LdLocale;
import com.optimaize.langdetect.ngram.NgramExtractors;
import com.optimaize.langdetect.profiles.LanguageProfileReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.WordlistLoader;
import org.apache.lucene.analysis.ca.CatalanAnalyzer;
import org.apache.lucene.analysis.pl.PolishAnalyzer;
import org.apache.lucene.analysis.ro.RomanianAnalyzer;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.tr.TurkishAnalyzer;

/** Tells a text's language, and knows each language's stop words (Lucene's) and calendar words (the JDK's). */
final class Languages {
    static final String ENGLISH = "en";
    static final String UNKNOWN = "und";

    private static final Map<String, Set<String>> STOP_WORDS = stopWords();
    private static final Set<String> SMALL_TALK = English.list("other-generic.txt");
    private static final Map<String, List<String>> BY_STOP_WORD = byStopWord();
    private static final Map<String, Set<String>> CALENDAR =
            STOP_WORDS.keySet().stream().collect(Collectors.toMap(language -> language, Languages::calendarWords));

    /** The language to report, and every language whose stop words apply: descriptions are often bilingual. */
    record Detection(String language, Set<String> present) {
        boolean isStopWord(String word) {
            for (String language : present) {
                if (requireNonNull(STOP_WORDS.get(language)).contains(word)
                        || requireNonNull(CALENDAR.get(language)).contains(word)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Loaded only when stop words leave the language open. */
    private static final class ByLetters {
        static final LanguageDetector DETECTOR = load();

        private static LanguageDetector load() {
            try {
                return LanguageDetectorBuilder.create(NgramExtractors.standard())
                        .shortTextAlgorithm(Integer.MAX_VALUE)
                        .minimalConfidence(0.9999)
                        .withProfiles(new LanguageProfileReader()
                                .readBuiltIn(STOP_WORDS.keySet().stream()
                                        .map(LdLocale::fromString)
                                        .toList()))
                        .build();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private Languages() {}

    /** Whether the Latin words of a text in this language are English: among Japanese or Chinese ones they nearly always are. */
    static boolean takesEnglishWords(String language) {
        return Set.of(ENGLISH, "ja", "zh", "ko", "th").contains(language);
    }

    /** @param word without a final s */
    static boolean isSmallTalk(String word) {
        return SMALL_TALK.contains(word)
                || SMALL_TALK.contains(word + "s")
                || (word.endsWith("e") && SMALL_TALK.contains(word.substring(0, word.length() - 1)));
    }

    static boolean isStopWordAnywhere(String word) {
        return BY_STOP_WORD.containsKey(word);
    }

    /** Each distinct stop word is a vote, shared among the languages that have it. */
    static Detection detect(String text, List<Token> tokens) {
        Map<String, Double> votes = new TreeMap<>(Map.of(ENGLISH, 0.6));
        Set<String> seen = new HashSet<>();
        for (Token token : tokens) {
            List<String> languages = BY_STOP_WORD.get(token.word());
            if (languages != null && seen.add(token.word())) {
                languages.forEach(language -> votes.merge(language, 1.0 / languages.size(), Double::sum));
            }
        }
        String best =
                Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
        double most = requireNonNull(votes.get(best));
        if (most < 2.5
                && tokens.stream()
                                .filter(token -> !token.entry().isKnown()
                                        && !token.isUnspaced()
                                        && !English.isFiller(token.word()))
                                .count()
                        > Math.max(2, tokens.size() / 2)) {
            best = ByLetters.DETECTOR
                    .detect(text.substring(0, Math.min(text.length(), 400)))
                    .transform(LdLocale::getLanguage)
                    .or(best);
        }
        Set<String> present = new TreeSet<>(List.of(ENGLISH, best));
        votes.forEach((language, count) -> {
            if (count >= Math.max(4, most / 3)) {
                present.add(language);
            }
        });
        return new Detection(
                byScript(
                                text,
                                tokens.stream()
                                        .filter(token -> !token.isUnspaced())
                                        .count())
                        .orElse(tokens.isEmpty() ? UNKNOWN : best),
                present);
    }

    private static Optional<String> byScript(String text, long words) {
        Map<Character.UnicodeScript, Long> letters = text.codePoints()
                .filter(point -> point >= 0xE00)
                .mapToObj(Character.UnicodeScript::of)
                .collect(Collectors.groupingBy(script -> script, Collectors.counting()));
        long kana = letters.getOrDefault(Character.UnicodeScript.HIRAGANA, 0L)
                + letters.getOrDefault(Character.UnicodeScript.KATAKANA, 0L);
        if (kana + letters.getOrDefault(Character.UnicodeScript.HAN, 0L) > words) {
            return Optional.of(kana > 0 ? "ja" : "zh");
        }
        if (letters.getOrDefault(Character.UnicodeScript.HANGUL, 0L) > words) {
            return Optional.of("ko");
        }
        return letters.getOrDefault(Character.UnicodeScript.THAI, 0L) > words ? Optional.of("th") : Optional.empty();
    }

    private static Map<String, Set<String>> stopWords() {
        Map<String, Set<String>> words = new TreeMap<>();
        Map.of(
                        "en",
                        "english",
                        "es",
                        "spanish",
                        "pt",
                        "portuguese",
                        "fr",
                        "french",
                        "de",
                        "german",
                        "it",
                        "italian",
                        "nl",
                        "dutch",
                        "ru",
                        "russian",
                        "sv",
                        "swedish",
                        "hu",
                        "hungarian")
                .forEach((language, name) -> {
                    try (InputStream list = SnowballFilter.class.getResourceAsStream(name + "_stop.txt")) {
                        words.put(language, strings(WordlistLoader.getSnowballWordSet(list)));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
        words.put("ro", strings(RomanianAnalyzer.getDefaultStopSet()));
        // Asking the analyzer for its list would load its stemmer too.
        try (InputStream list = PolishAnalyzer.class.getResourceAsStream(PolishAnalyzer.DEFAULT_STOPWORD_FILE)) {
            words.put("pl", strings(WordlistLoader.getWordSet(list, "#")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        words.put("ca", strings(CatalanAnalyzer.getDefaultStopSet()));
        words.put("tr", strings(TurkishAnalyzer.getDefaultStopSet()));
        return words;
    }

    /** Romanian is written with a cedilla or a comma below, and often with neither. */
    private static Set<String> strings(CharArraySet set) {
        return set.stream()
                .map(word -> new String((char[]) word))
                .flatMap(word -> Stream.of(
                        word,
                        word.replace('ş', 'ș').replace('ţ', 'ț'),
                        word.replace('ş', 's')
                                .replace('ţ', 't')
                                .replace('ă', 'a')
                                .replace('î', 'i')))
                .collect(Collectors.toSet());
    }

    private static Map<String, List<String>> byStopWord() {
        Map<String, List<String>> languages = new HashMap<>();
        STOP_WORDS.forEach((language, words) -> words.forEach(word ->
                languages.computeIfAbsent(word, key -> new ArrayList<>()).add(language)));
        return languages;
    }

    private static Set<String> calendarWords(String language) {
        Locale locale = Locale.forLanguageTag(language);
        return Stream.of(TextStyle.FULL, TextStyle.FULL_STANDALONE, TextStyle.SHORT)
                .flatMap(style -> Stream.concat(
                        Stream.of(Month.values()).map(month -> month.getDisplayName(style, locale)),
                        Stream.of(DayOfWeek.values()).map(day -> day.getDisplayName(style, locale))))
                .map(name -> name.toLowerCase(Locale.ROOT).replace(".", ""))
                .flatMap(name -> Stream.of(name, name + "s"))
                .collect(Collectors.toSet());
    }
}
