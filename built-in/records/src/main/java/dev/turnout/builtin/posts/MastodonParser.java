package dev.turnout.builtin.posts;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Spelling;
import dev.turnout.api.UnreadableException;
import dev.turnout.api.facts.Post.Field;
import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.json.Fields;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Mastodon's statuses, and the messages of its streaming API. */
public final class MastodonParser {
    private static final String NETWORK = "mastodon";
    private static final Set<String> EVENTS = Set.of("update", "status.update", "delete");
    private static final Pattern ACCENTS = Pattern.compile("(?<=[a-z])\\p{InCombiningDiacriticalMarks}+");

    /** Thai's tone marks and Devanagari's virama are among the marks that are no letters, which a server drops. */
    private static final Pattern NO_LETTERS = Pattern.compile("[\\p{M}&&\\P{IsAlphabetic}]");

    /** Letters that Mastodon folds though they have no accent to take off, and what they become. */
    private static final String STROKED = "ðđħıĸłŋøŧ";

    private static final String PLAIN = "ddhiklnot";

    private MastodonParser() {}

    /** Its payload is a status as JSON text, or the id of a deleted one. */
    public static Optional<Parsed> message(Fields message) {
        String event = message.required("event");
        if (!EVENTS.contains(event)) {
            return Optional.empty();
        }
        if (event.equals("delete")) {
            return Optional.of(Parsed.Post.deletion(NETWORK, message.required("payload"), null, 0));
        }
        return Optional.of(status(
                message.isObject("payload")
                        ? message.object("payload")
                        : message.embedded("payload").orElseThrow(() -> new UnreadableException("payload is empty"))));
    }

    public static Parsed.Post status(Fields status) {
        Fields reblog = status.object("reblog");
        Fields original = status.isObject("reblog") ? reblog : status;
        String html = requireNonNullElse(original.text("content"), "");
        List<String> listed = original.texts("tags", "name");
        Parsed.Post post = Hashtags.post(
                NETWORK,
                status.required("id"),
                status.object("account").label("id"),
                status.time("created_at"),
                (status.has("language") ? status : original).language("language"),
                original.isList("tags") || !listed.isEmpty()
                        ? asWritten(listed, html)
                        : Hashtags.inText(Jsoup.parse(html).text()));
        if (!status.isWhole()) {
            return post;
        }
        Document content = Jsoup.parse(html);
        return new Content()
                .text(
                        content.text(),
                        original.isList("mentions") ? original.labels("mentions", "acct") : null,
                        content.select("a[href]:not(.mention, .hashtag)").eachAttr("href"))
                .handle(status.object("account").label("acct"))
                .put(Field.REPOST_OF, reblog.label("id"))
                .put(Field.REPLY_TO, status.label("in_reply_to_id"))
                .addedTo(post);
    }

    /** A server lists a tag without its accents, or as it was first used there. The text has the author's spelling. */
    private static List<String> asWritten(List<String> listed, String html) {
        if (listed.isEmpty()) {
            return listed;
        }
        Document content = Jsoup.parse(html);
        String text = content.text();
        Map<String, List<String>> spellings = Stream.concat(
                        content.select("a").eachText().stream().filter(link -> link.startsWith("#")),
                        text.length() > Hashtags.MAX_TEXT ? Stream.empty() : Hashtags.inText(text).stream())
                .distinct()
                .collect(Collectors.groupingBy(MastodonParser::folded));
        Map<String, List<String>> tags = new LinkedHashMap<>();
        listed.forEach(tag -> tags.computeIfAbsent(folded(tag), name -> spellings.getOrDefault(name, List.of(tag))));
        return tags.values().stream().flatMap(List::stream).toList();
    }

    private static String folded(String tag) {
        String folded = ACCENTS.matcher(Normalizer.normalize(
                        NO_LETTERS.matcher(Spelling.HASHTAG.of(tag)).replaceAll(""), Normalizer.Form.NFD))
                .replaceAll("");
        for (int i = 0; i < STROKED.length(); i++) {
            folded = folded.replace(STROKED.charAt(i), PLAIN.charAt(i));
        }
        return folded;
    }
}
