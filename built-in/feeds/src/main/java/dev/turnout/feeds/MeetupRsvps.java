package dev.turnout.feeds;

import dev.turnout.ingest.Feed;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.SourceContext;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Meetup's RSVP stream, resumed with {@code since_mtime}. */
public record MeetupRsvps(SourceSettings.Endpoint endpoint) implements LiveSource {
    @Override
    public Feed open(SourceContext context) throws IOException {
        Resumption place = new Resumption(context, "mtime", TimeUnit.MILLISECONDS);
        return new StreamFeed(
                Connections.stream(endpoint, place.url(endpoint.url(), "since_mtime", Duration.ofMinutes(1))),
                context,
                StreamFeed.Protocol.PLAIN,
                place);
    }
}
