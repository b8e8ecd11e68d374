package dev.turnout.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.twitter.twittertext.Extractor;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jsoup.Jsoup;
import org.jspecify.annotations.Nullable;

/** Posts and deletes from Twitter v1.1, X v2, Bluesky and Mastodon. */
final class PostParser {
    /** Twitter v1.1 and X v2 are one network: the same post has the same id in both. */
    private static final String TWITTER = "twitter";

    private static final String BLUESKY = "bluesky";
    private static final String MASTODON = "mastodon";
    private static final Set<String> MASTODON_EVENTS = Set.of("update", "status.update", "delete");
    private static final int MAX_TEXT = 32_768;

    private PostParser() {}

    static boolean recognises(Fields record) {
        return record.hasAny(
                "id_str",
                "text",
                "full_text",
                "entities",
                "extended_tweet",
                "retweeted_status",
                "created_at",
                "user",
                "delete",
                "statuses",
                "tweet",
                "data",
                "commit",
                "content",
                "account",
                "reblog",
                "payload");
    }

    static List<Parsed> posts(Fields record) {
        if (record.has("commit")) {
            return bluesky(record);
        }
        if (record.has("payload")) {
            return mastodonEvent(record);
        }
        if (record.hasAny("content", "account", "reblog")) {
            return List.of(mastodon(record));
        }
        if (record.has("delete")) {
            return twitterDelete(record.object("delete"));
        }
        List<Parsed> posts = new ArrayList<>();
        if (record.has("data")) {
            Includes includes = new Includes(record.object("includes"));
            record.objects("data").forEach(post -> posts.add(xPost(post, includes)));
        } else if (record.hasAny("statuses", "tweet")) {
            record.objects(record.either("statuses", "tweet")).forEach(status -> posts.add(tweet(status)));
        } else {
            posts.add(
                    record.hasAny("author_id", "edit_history_tweet_ids")
                            ? xPost(record, new Includes(record))
                            : tweet(record));
        }
        return posts;
    }

    private static Parsed.Post tweet(Fields status) {
        Fields original = status.has("retweeted_status") ? status.object("retweeted_status") : status;
        Fields user = status.object("user");
        return post(
                TWITTER,
                status.required(status.either("id_str", "id")),
                user.label(user.either("id_str", "id")),
                status.time(status.either("timestamp_ms", "created_at")),
                status.label("lang"),
                twitterTags(original, original.object("extended_tweet")));
    }

    private static List<Parsed> twitterDelete(Fields notice) {
        if (!notice.has("status")) {
            return List.of();
        }
        Fields status = notice.object("status");
        return List.of(Parsed.Post.deletion(
                TWITTER,
                status.required(status.either("id_str", "id")),
                status.label(status.either("user_id_str", "user_id")),
                notice.time("timestamp_ms")));
    }

    private static Parsed.Post xPost(Fields post, Includes includes) {
        Fields original = post;
        for (Fields reference : post.objects("referenced_tweets")) {
            if ("retweeted".equals(reference.label("type"))) {
                original = includes.post(reference.required("id")).orElse(reference.has("text") ? reference : post);
            }
        }
        // An edit has a new id. The first id of its history is the post that it replaces.
        String id =
                post.labels("edit_history_tweet_ids", "id").stream().findFirst().orElse(post.required("id"));
        return post(
                TWITTER,
                id,
                post.label("author_id"),
                post.time("created_at"),
                post.label("lang"),
                twitterTags(original, original.object("note_tweet")));
    }

    /** {@code full} is the untruncated form of a long post. It wins where it is present. */
    private static List<String> twitterTags(Fields post, Fields full) {
        Fields text = full.hasAny("entities", "full_text", "text") ? full : post;
        if (!text.has("entities")) {
            return inText(text.text(text.either("full_text", "text")));
        }
        List<String> tags = text.object("entities").labels("hashtags", "text");
        return tags.isEmpty() ? text.object("entities").labels("hashtags", "tag") : tags;
    }

    private static List<Parsed> bluesky(Fields message) {
        Fields commit = message.object("commit");
        if (!"app.bsky.feed.post".equals(commit.label("collection"))) {
            return List.of();
        }
        String author = message.required("did");
        String id = author + "/" + commit.required("rkey");
        long relayed = message.count("time_us", Long.MAX_VALUE) / 1000;
        if ("delete".equals(commit.label("operation"))) {
            return List.of(Parsed.Post.deletion(BLUESKY, id, author, relayed));
        }
        Fields post = commit.object("record");
        List<String> tags = post.labels("tags", "tag");
        for (Fields facet : post.objects("facets")) {
            for (Fields feature : facet.objects("features")) {
                tags.addAll(feature.labels("tag", "tag"));
            }
        }
        if (!post.hasAny("facets", "tags")) {
            tags = inText(post.text("text"));
        }
        return List.of(post(
                BLUESKY,
                id,
                author,
                post.has("createdat") ? post.time("createdat") : relayed,
                post.labels("langs", "lang").stream().findFirst().orElse(null),
                tags));
    }

    /** A message of the streaming API, whose payload is a status as JSON text, or the id of a deleted one. */
    private static List<Parsed> mastodonEvent(Fields message) {
        String event = message.required("event");
        if (!MASTODON_EVENTS.contains(event)) {
            return List.of();
        }
        if (event.equals("delete")) {
            return List.of(Parsed.Post.deletion(MASTODON, message.required("payload"), null, 0));
        }
        return List.of(mastodon(
                message.isObject("payload")
                        ? message.object("payload")
                        : FieldReader.read(
                                        String.valueOf(message.text("payload")).getBytes(UTF_8))
                                .orElseThrow(() -> new UnreadableException("payload is empty"))));
    }

    private static Parsed.Post mastodon(Fields status) {
        Fields original = status.has("reblog") ? status.object("reblog") : status;
        List<String> tags = original.has("tags")
                ? original.labels("tags", "name")
                : inText(Jsoup.parse(requireNonNullElse(original.text("content"), ""))
                        .text());
        return post(
                MASTODON,
                status.required("id"),
                status.object("account").label("id"),
                status.time("created_at"),
                (status.has("language") ? status : original).label("language"),
                tags);
    }

    private static List<String> inText(@Nullable String text) {
        if (text == null || (text.indexOf('#') < 0 && text.indexOf('＃') < 0)) {
            return List.of();
        }
        if (text.length() > MAX_TEXT) {
            throw new UnreadableException(
                    "text without hashtag markup is longer than the limit of " + MAX_TEXT + " characters");
        }
        return new Extractor().extractHashtags(text);
    }

    private static Parsed.Post post(
            String network,
            String id,
            @Nullable String author,
            long time,
            @Nullable String language,
            List<String> tags) {
        Set<String> hashtags = new LinkedHashSet<>();
        for (String tag : tags) {
            String hashtag = Labels.hashtag(tag);
            if (hashtag.length() > Fields.MAX_LABEL) {
                throw new UnreadableException(
                        "a hashtag is longer than the limit of " + Fields.MAX_LABEL + " characters");
            }
            if (!hashtag.isEmpty()) {
                hashtags.add(hashtag);
            }
        }
        String primary = language == null
                ? ""
                : language.replace('_', '-').split("-", 2)[0].toLowerCase(Locale.ROOT);
        return new Parsed.Post(
                network, id, author, time, false, primary.isEmpty() ? null : primary, List.copyOf(hashtags));
    }
}
