package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.turnout.api.Labels;
import dev.turnout.core.Json;
import dev.turnout.core.settings.Secret;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.SourceContext;
import dev.turnout.ingest.SourceException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Mastodon's streaming API. Server-sent events are given the shape of its WebSocket messages. */
public record Mastodon(SourceSettings.Endpoint endpoint) implements LiveSource {
    private static final int LONGEST_REFUSAL = 1000;

    @Override
    public Feed open(SourceContext context) throws IOException {
        Inbox inbox = connect();
        return StreamFeed.unresumable(
                inbox, context, isWebSocket() ? message -> unlessRefusal(message, inbox) : new ServerSentEvents());
    }

    private boolean isWebSocket() {
        return endpoint.url().getScheme().startsWith("ws");
    }

    /** A server may stream from another host. The token goes to the one that it declares, and never where a redirect points. */
    Inbox connect() throws IOException {
        try {
            return Connections.stream(endpoint, onHostOf(endpoint.url()));
        } catch (SourceException refusal) {
            if (refusal.kind() != SourceException.Kind.ADDRESS && refusal.kind() != SourceException.Kind.REQUEST) {
                throw refusal;
            }
            return Connections.stream(endpoint, onHostOf(streamingHost().orElseThrow(() -> refusal)));
        }
    }

    private Optional<URI> streamingHost() throws IOException {
        Optional<URI> declared = instance("/api/v2/instance", "/configuration/urls/streaming");
        declared = declared.isPresent() ? declared : instance("/api/v1/instance", "/urls/streaming_api");
        if (declared.isPresent() && isSecure(endpoint.url()) && !isSecure(declared.get())) {
            throw SourceException.fatal("the server streams from "
                    + declared.get().getHost() + " without TLS, and the token is not sent there");
        }
        return declared;
    }

    private Optional<URI> instance(String path, String pointer) throws IOException {
        URI url = URI.create((isSecure(endpoint.url()) ? "https://" : "http://")
                + endpoint.url().getRawAuthority()
                + path);
        try {
            return Optional.of(new URI(Connections.request(endpoint.withToken(new Secret("")), url, null)
                            .json()
                            .at(pointer)
                            .asText()))
                    .filter(declared -> declared.getHost() != null && declared.getScheme() != null);
        } catch (SourceException | JsonProcessingException | URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** The stream that the settings name, or with a bare host the public one, at a host and by the same transport. */
    private URI onHostOf(URI host) {
        URI url = endpoint.url();
        String stream = url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        return URI.create((isWebSocket() ? "ws" : "http")
                + (isSecure(host) ? "s://" : "://")
                + host.getRawAuthority()
                + (stream.length() > 1
                        ? stream
                        : isWebSocket() ? "/api/v1/streaming?stream=public" : "/api/v1/streaming/public"));
    }

    private static boolean isSecure(URI url) {
        return url.getScheme().matches("https|wss");
    }

    /** The server accepts the socket first, and refuses a subscription in a message. */
    static byte @Nullable [] unlessRefusal(byte[] message, Inbox inbox) {
        String text = message.length < LONGEST_REFUSAL ? new String(message, UTF_8) : "";
        JsonNode refusal;
        try {
            refusal = text.contains("\"error\"") ? Json.MAPPER.readTree(text) : MissingNode.getInstance();
        } catch (JsonProcessingException e) {
            return message;
        }
        if (!refusal.has("error") || refusal.has("event")) {
            return message;
        }
        int status = refusal.path("status").asInt();
        String cause = "the server refused the subscription (" + status + "): "
                + Labels.shortened(refusal.path("error").asText(), 200);
        inbox.fail(
                status / 100 == 4 && status != 429
                        ? SourceException.fatal(cause)
                        : SourceException.retryAfter(cause, Duration.ZERO));
        return null;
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
