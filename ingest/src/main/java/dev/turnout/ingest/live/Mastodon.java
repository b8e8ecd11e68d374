package dev.turnout.ingest.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Json;
import dev.turnout.core.settings.SourceSettings;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.SourceContext;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Mastodon's streaming API. Server-sent events are given the shape of its WebSocket messages. */
public record Mastodon(SourceSettings.Endpoint endpoint) implements LiveSource {
    @Override
    public Feed open(SourceContext context) throws IOException {
        return StreamFeed.unresumable(
                Connections.stream(endpoint, endpoint.url()),
                context,
                endpoint.url().getScheme().startsWith("ws") ? StreamFeed.Protocol.PLAIN : new ServerSentEvents());
    }

    private static final class ServerSentEvents implements StreamFeed.Protocol {
        private String event = "";
        private final StringBuilder data = new StringBuilder();

        @Override
        public byte @Nullable [] record(byte[] message) {
            String line = new String(message, UTF_8);
            if (line.startsWith("event:")) {
                event = line.substring("event:".length()).strip();
            } else if (line.startsWith("data:") && data.length() < Inbox.LONGEST_MESSAGE) {
                data.append(line.substring("data:".length()).strip());
            } else if (line.isEmpty() && !data.isEmpty()) {
                String record = Json.MAPPER
                        .createObjectNode()
                        .put("event", event)
                        .put("payload", data.toString())
                        .toString();
                data.setLength(0);
                return record.getBytes(UTF_8);
            }
            return null;
        }
    }
}
