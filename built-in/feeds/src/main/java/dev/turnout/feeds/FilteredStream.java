package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.Labels;
import dev.turnout.core.TurnoutException;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.SourceContext;
import dev.turnout.ingest.SourceException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** X's v2 filtered stream. Rules belong to the whole app, so only those with our tag are ever touched. */
public record FilteredStream(SourceSettings.Filtered settings) implements LiveSource {
    private static final String FIELDS =
            "?tweet.fields=author_id,created_at,lang,entities,note_tweet,referenced_tweets,edit_history_tweet_ids&expansions=referenced_tweets.id";

    @Override
    public Feed open(SourceContext context) throws IOException {
        alignRules();
        Inbox inbox = Connections.stream(settings.endpoint(), url(FIELDS));
        return StreamFeed.unresumable(inbox, context, message -> {
            String text = new String(message, UTF_8);
            // Errors beside a post are about its expansions. Errors alone mean that the stream is over.
            if (!text.contains("\"data\"") && text.matches("(?s)\\s*\\{.*\"(errors|connection_issue)\".*")) {
                inbox.fail(new TurnoutException("X ended the stream: " + Labels.shortened(text, 300)));
                return null;
            }
            return message;
        });
    }

    private void alignRules() throws IOException {
        Set<String> missing = new LinkedHashSet<>(settings.rules());
        List<String> stale = new ArrayList<>();
        URI page = url("/rules");
        while (page != null) {
            JsonNode answer =
                    Connections.request(settings.endpoint(), page, null).json();
            for (JsonNode rule : answer.path("data")) {
                // X refuses a second rule with the same value, whoever made the first.
                if (!missing.remove(rule.path("value").asText())
                        && rule.path("tag").asText().equals(settings.ruleTag())) {
                    stale.add(rule.path("id").asText());
                }
            }
            page = answer.at("/meta/next_token").isTextual()
                    ? Connections.with(
                            url("/rules"),
                            "pagination_token",
                            URLEncoder.encode(answer.at("/meta/next_token").asText(), UTF_8))
                    : null;
        }
        if (!stale.isEmpty()) {
            Connections.request(settings.endpoint(), url("/rules"), Map.of("delete", Map.of("ids", stale)));
        }
        if (!missing.isEmpty()) {
            JsonNode errors = Connections.request(
                            settings.endpoint(),
                            url("/rules"),
                            Map.of(
                                    "add",
                                    missing.stream()
                                            .map(rule -> Map.of("value", rule, "tag", settings.ruleTag()))
                                            .toList()))
                    .json()
                    .path("errors");
            if (!errors.isEmpty()) {
                throw SourceException.fatal(
                        "X refused a rule: " + Labels.shortened(errors.path(0).toString(), 300));
            }
        }
    }

    private URI url(String suffix) {
        return URI.create(
                settings.endpoint().url().toString().replaceFirst("/$", "") + "/2/tweets/search/stream" + suffix);
    }
}
