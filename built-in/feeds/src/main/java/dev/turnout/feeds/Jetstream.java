package dev.turnout.feeds;

import dev.turnout.ingest.Feed;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.SourceContext;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Bluesky's posts, from a Jetstream server, resumed with {@code cursor}. */
public record Jetstream(SourceSettings.Endpoint endpoint) implements LiveSource {
    @Override
    public Feed open(SourceContext context) throws IOException {
        Resumption place = new Resumption(context, "time_us", TimeUnit.MICROSECONDS);
        URI posts = Connections.with(endpoint.url(), "wantedCollections", "app.bsky.feed.post");
        return new StreamFeed(
                Connections.stream(endpoint, place.url(posts, "cursor", Duration.ofSeconds(2))),
                context,
                StreamFeed.Protocol.PLAIN,
                place);
    }
}
