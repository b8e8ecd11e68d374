package dev.turnout.keywords;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.settings.KeywordSettings;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The user's three lists, by the same keys as phrases in a text, so that case and plurals need no entries. */
final class WordLists {
    private final Set<String> boilerplate = new HashSet<>();

    /** The keyword for each allowed phrase and each synonym. */
    private final Map<String, String> terms = new HashMap<>();

    private final Map<String, Integer> longestFrom = new HashMap<>();

    /** A listed phrase of {@code length} words; {@code keyword} is null for boilerplate. */
    record Match(int length, @Nullable String keyword) {}

    WordLists(KeywordSettings settings) {
        English.text("abbreviations.txt")
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.split(" = ", 2))
                .forEach(pair -> terms.put(index(pair[0]), pair[1]));
        settings.allow().forEach(term -> terms.put(index(term), term));
        settings.synonyms().values().forEach(term -> terms.put(index(term), term));
        settings.synonyms().forEach((variant, term) -> terms.put(index(variant), term));
        // What holds for hiking holds for a hike.
        Map.copyOf(terms).forEach((phrase, term) -> Spellings.baseOf(phrase)
                .ifPresent(base -> terms.putIfAbsent(index(base), term)));
        settings.boilerplate().forEach(phrase -> boilerplate.add(index(phrase)));
    }

    private String index(String phrase) {
        List<String> words = words(phrase);
        if (!words.isEmpty()) {
            longestFrom.merge(words.get(0), words.size(), Math::max);
        }
        return String.join(" ", words);
    }

    private static List<String> words(String phrase) {
        return Token.split(Normalizer.normalize(phrase, Normalizer.Form.NFKC)).stream()
                .map(Token::singular)
                .toList();
    }

    /** The longest listed phrase that starts at a word. A phrase on both lists is boilerplate. */
    Optional<Match> match(List<Token> tokens, int start) {
        int longest = Math.min(longestFrom.getOrDefault(tokens.get(start).singular(), 0), tokens.size() - start);
        for (int length = longest; length > 0; length--) {
            String key = length == 1
                    ? tokens.get(start).singular()
                    : tokens.subList(start, start + length).stream()
                            .map(Token::singular)
                            .collect(joining(" "));
            if ((boilerplate.contains(key) || terms.containsKey(key))
                    && tokens.subList(start + 1, start + length).stream()
                            .allMatch(token -> token.joined() || token.isUnspaced() || token.before() == '&')) {
                return Optional.of(new Match(length, boilerplate.contains(key) ? null : terms.get(key)));
            }
        }
        return Optional.empty();
    }

    /** A keyword that a user's model found, as the lists would have it; empty if it is boilerplate. */
    Optional<String> apply(String keyword) {
        String key = String.join(" ", words(keyword));
        return boilerplate.contains(key) ? Optional.empty() : Optional.of(terms.getOrDefault(key, keyword));
    }
}
