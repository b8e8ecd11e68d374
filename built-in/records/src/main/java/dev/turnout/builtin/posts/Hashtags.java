package dev.turnout.builtin.posts;

import com.twitter.twittertext.Extractor;
import dev.turnout.api.Labels;
import dev.turnout.api.Spelling;
import dev.turnout.api.UnreadableException;
import dev.turnout.builtin.Parsed;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the networks' parsers share: finding hashtags in text, and making a post of them. */
final class Hashtags {
    static final int MAX_TEXT = 32_768;

    private Hashtags() {}

    /** Finds the hashtags in a text, by Twitter's rules. */
    static List<String> inText(@Nullable String text) {
        if (text == null || (text.indexOf('#') < 0 && text.indexOf('＃') < 0)) {
            return List.of();
        }
        if (text.length() > MAX_TEXT) {
            throw new UnreadableException(
                    "text without hashtag markup is longer than the limit of " + MAX_TEXT + " characters");
        }
        return new Extractor().extractHashtags(text);
    }

    static Parsed.Post post(
            String network,
            String id,
            @Nullable String author,
            long time,
            @Nullable String language,
            List<String> tags) {
        Set<String> hashtags = new LinkedHashSet<>();
        for (String tag : tags) {
            String hashtag = Spelling.HASHTAG.of(tag);
            if (hashtag.length() > Labels.LONGEST) {
                throw new UnreadableException(
                        "a hashtag is longer than the limit of " + Labels.LONGEST + " characters");
            }
            if (!hashtag.isEmpty()) {
                hashtags.add(hashtag);
            }
        }
        return new Parsed.Post(network, id, author, time, false, language, List.copyOf(hashtags), Map.of());
    }
}
