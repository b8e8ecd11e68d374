package dev.turnout.builtin;

import dev.turnout.api.Labels;
import dev.turnout.builtin.json.Fields;
import dev.turnout.builtin.posts.BlueskyParser;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a record's {@link Form} by the fields that only that shape has. An id alone is no mark. */
final class Marks {
    /** Many things have these. They make an event only where they outnumber the record's other fields. */
    private static final List<String> EVENT_HINTS = List.of(
            "name", "title", "description", "status", "created", "updated", "mtime", "time", "duration", "link");

    private static final List<String> IDS_AND_HINTS =
            Stream.concat(Stream.of("id", "_id"), EVENT_HINTS.stream()).toList();
    private static final List<String> OF_AN_EMPTY_ANSWER = List.of("errors", "meta", "includes");

    private Marks() {}

    static @Nullable Form of(Fields record) {
        if (record.hasAny("response", "rsvp_id", "member_id", "member")
                || (record.has("event_id") && !record.has("id"))) {
            return !record.has("mtime") && record.has("updated") ? Form.REST_RSVP : Form.STREAM_RSVP;
        }
        if (record.isObject("data")) {
            Fields data = record.object("data");
            return data.isObject("event")
                    ? Form.GRAPHQL_EVENT
                    : data.isObject("delete") ? Form.X_COMPLIANCE : isTweet(data) ? Form.X_POST : null;
        }
        if (record.hasAny("yes_rsvp_count", "waitlist_count", "event_group", "event_url")
                || (record.has("venue") && record.has("name"))) {
            return Form.EVENT;
        }
        Form post = ofPost(record);
        if (post != null) {
            return post;
        }
        if (record.has("eventurl") || (record.has("datetime") && record.hasAny("title", "group"))) {
            return Form.GRAPHQL_EVENT;
        }
        return hasId(record) && !isAccount(record) && (record.isObject("group") || record.hasAny("venue", "venues"))
                ? Form.EVENT
                : null;
    }

    private static @Nullable Form ofPost(Fields record) {
        if (BlueskyParser.isMessage(record)) {
            return Form.JETSTREAM;
        }
        if (BlueskyParser.isView(record)) {
            return Form.BLUESKY_POST;
        }
        if (record.isText("event") && record.hasAny("payload")) {
            return Form.MASTODON_MESSAGE;
        }
        if (record.isObject("delete")) {
            return Form.TWEET_DELETE;
        }
        if (record.has("verb") && (record.has("actor") || record.has("object"))) {
            return Form.GNIP;
        }
        if (record.has("action")
                && record.has("id")
                && record.hasAny("created_at")
                && !record.hasAny("text", "user", "actor")) {
            return Form.X_COMPLIANCE;
        }
        if (record.isText("_type")
                ? String.valueOf(record.text("_type")).endsWith("twitter.Tweet")
                : record.has("date")
                        && (record.has("rawcontent")
                                || record.isText("tweet")
                                || (record.has("content") && record.isObject("user")))) {
            return Form.SCRAPED;
        }
        if (record.has("reblog")
                || (record.hasAny("content", "tags") && record.hasAny("account", "uri", "spoiler_text"))
                || (record.has("content") && record.hasAny("tags", "created_at", "language"))) {
            return Form.MASTODON_STATUS;
        }
        if (record.isObject("tweet")) {
            return Form.TWEET;
        }
        return !isTweet(record) ? null : record.hasAny("author_id") || hasFieldOfX(record) ? Form.X_POST : Form.TWEET;
    }

    private static boolean hasFieldOfX(Fields record) {
        return record.hasAny(
                "edit_history_tweet_ids",
                "edit_history_post_ids",
                "note_tweet",
                "note_post",
                "referenced_tweets",
                "referenced_posts");
    }

    private static boolean isTweet(Fields record) {
        return record.hasAny("text", "full_text", "extended_tweet", "retweeted_status")
                || hasFieldOfX(record)
                || (record.hasAny("id_str", "entities") && !isAccount(record));
    }

    private static boolean isAccount(Fields record) {
        return record.hasAny("username", "screen_name", "acct", "handle");
    }

    private static boolean hasId(Fields record) {
        return record.hasAny("id", "id_str") || (record.has("_id") && !record.isObject("_id"));
    }

    /** Whether a record in a file is an event, although it bears no mark of its source. */
    static boolean isPlainEvent(Fields record) {
        return hasId(record)
                && record.hasAny("name", "title", "description", "status")
                && !isAccount(record)
                && EVENT_HINTS.stream().filter(record::has).count() > record.besides(IDS_AND_HINTS);
    }

    /** For a record without a mark: whether a stream sent it to say something that is no record. */
    static boolean isNotice(Fields record) {
        if (hasId(record)) {
            return false;
        }
        Fields inner = record.isObject("data") ? record.object("data") : record;
        return (inner.besides(List.of()) <= 2
                        && inner.hasAny(
                                "limit",
                                "scrub_geo",
                                "status_withheld",
                                "user_withheld",
                                "disconnect",
                                "warning",
                                "friends",
                                "friends_str",
                                "withheld",
                                "drop",
                                "undrop",
                                "tweet_edit",
                                "user_delete",
                                "user_undelete",
                                "user_protect",
                                "user_unprotect",
                                "user_suspend",
                                "user_unsuspend",
                                "user_profile_modification"))
                || (record.hasAny("errors", "meta") && record.besides(OF_AN_EMPTY_ANSWER) == 0)
                || (record.isText("event") && record.hasAny("target", "stream"))
                || (record.isText("event") && record.besides(List.of("event")) == 0);
    }

    /** Why a record without a mark is a reject: what it seems to be, and what it lacks. */
    static String lacking(Fields record) {
        Fields inner = record.isObject("data") ? record.object("data") : record;
        if (record.has("topic") && record.hasAny("payload", "value")) {
            return "it looks like a dump of a Kafka message: give the message's value alone";
        }
        if (isAccount(inner)) {
            return "it looks like an account, not a post: it has a user name and no text";
        }
        if (record.isText("_type")) {
            return "it looks like " + Labels.shortened(String.valueOf(record.text("_type")), 80)
                    + ": of scraped records, only tweets are read";
        }
        return "not an RSVP, an event or a post: "
                + (hasId(inner)
                        ? "it has an id, but no text as a post has, and no group, venue or RSVP count as an event has; --source says what a file holds"
                        : "it has no id, event_id or member_id");
    }
}
