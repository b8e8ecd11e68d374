package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.feeds.SourceSettings.Endpoint;
import dev.turnout.ingest.SourceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Requests and streams over HTTP and WebSocket. Redirects are not followed, so a token goes only where it was meant to. */
final class Connections {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
    private static final HttpClient SOCKETS =
            HttpClient.newBuilder().connectTimeout(CONNECT_TIMEOUT).build();

    private Connections() {}

    /** {@code pause} is how long the service asks us to wait before the next request. */
    record Reply(byte[] body, Duration pause) {
        JsonNode json() throws IOException {
            return Json.MAPPER.readTree(body);
        }
    }

    static URI with(URI url, String parameter, Object value) {
        return URI.create(url + (url.getRawQuery() == null ? "?" : "&") + parameter + "=" + value);
    }

    /** Fields to post as a web form does. Any other body is posted as JSON. */
    record Form(Map<String, String> fields) {
        String encoded() {
            return fields.entrySet().stream()
                    .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                    .collect(joining("&"));
        }
    }

    static Reply request(Endpoint endpoint, URI url, @Nullable Object body) throws IOException {
        HttpURLConnection connection = connect(endpoint, url, body);
        try (InputStream in = connection.getInputStream()) {
            return new Reply(
                    in.readNBytes(Inbox.LONGEST_MESSAGE),
                    Refusals.askedWait(connection::getHeaderField, false).orElse(Duration.ZERO));
        }
    }

    private static HttpURLConnection connect(Endpoint endpoint, URI url, @Nullable Object body) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) endpoint.silence().toMillis() + 1000);
        connection.setRequestProperty("User-Agent", "Turnout");
        connection.setRequestProperty("Accept", "*/*");
        if (endpoint.token().isSet()) {
            connection.setRequestProperty(
                    "Authorization", "Bearer " + endpoint.token().reveal());
        }
        if (body != null) {
            connection.setRequestProperty(
                    "Content-Type", body instanceof Form ? "application/x-www-form-urlencoded" : "application/json");
            connection.setDoOutput(true);
            connection
                    .getOutputStream()
                    .write((body instanceof Form form ? form.encoded() : Json.write(body)).getBytes(UTF_8));
        }
        if (connection.getResponseCode() / 100 != 2) {
            SourceException refusal = Refusals.of(connection.getResponseCode(), connection::getHeaderField);
            connection.disconnect();
            throw refusal;
        }
        return connection;
    }

    /** The lines of a chunked response, or the messages of a WebSocket. Each arrives whole or not at all. */
    static Inbox stream(Endpoint endpoint, URI url) throws IOException {
        Inbox inbox = new Inbox(endpoint.silence());
        if (url.getScheme().startsWith("ws")) {
            inbox.onClose(webSocket(endpoint, url, inbox)::abort);
        } else {
            HttpURLConnection connection = connect(endpoint, url, null);
            inbox.onClose(connection::disconnect);
            Thread receiver = new Thread(() -> receiveLines(connection, inbox), "source-receiver");
            receiver.setDaemon(true);
            receiver.start();
        }
        return inbox;
    }

    private static void receiveLines(HttpURLConnection connection, Inbox inbox) {
        try (InputStream in = connection.getInputStream()) {
            byte[] buffer = new byte[1 << 16];
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                for (int from = 0, at = 0; at <= length; at++) {
                    if (at == length || buffer[at] == '\n') {
                        line.write(buffer, from, Math.min(at - from, Inbox.LONGEST_MESSAGE - line.size()));
                        from = at + 1;
                    }
                    if (at < length && buffer[at] == '\n') {
                        byte[] bytes = line.toByteArray();
                        line.reset();
                        if (!inbox.put(
                                bytes.length > 0 && bytes[bytes.length - 1] == '\r'
                                        ? Arrays.copyOf(bytes, bytes.length - 1)
                                        : bytes)) {
                            return;
                        }
                    }
                }
            }
            inbox.fail(new TurnoutException("the service closed the connection"));
        } catch (IOException | RuntimeException e) {
            inbox.fail(e);
        }
    }

    private static WebSocket webSocket(Endpoint endpoint, URI url, Inbox inbox) {
        WebSocket.Builder builder = SOCKETS.newWebSocketBuilder().connectTimeout(CONNECT_TIMEOUT);
        if (endpoint.token().isSet()) {
            builder.header("Authorization", "Bearer " + endpoint.token().reveal());
        }
        try {
            return builder.buildAsync(url, new Receiver(inbox)).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof WebSocketHandshakeException refused) {
                throw Refusals.of(
                        refused.getResponse().statusCode(),
                        name -> refused.getResponse().headers().firstValue(name).orElse(null));
            }
            throw e;
        }
    }

    private static final class Receiver implements WebSocket.Listener {
        private final Inbox inbox;
        private final StringBuilder message = new StringBuilder();

        Receiver(Inbox inbox) {
            this.inbox = inbox;
        }

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
            message.append(part, 0, Math.min(part.length(), Inbox.LONGEST_MESSAGE - message.length()));
            if (last) {
                inbox.put(message.toString().getBytes(UTF_8));
                message.setLength(0);
            }
            socket.request(1);
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onPing(WebSocket socket, ByteBuffer data) {
            inbox.put(new byte[0]);
            socket.request(1);
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
            inbox.fail(new TurnoutException("the service closed the connection (" + status + ")"));
            return null;
        }

        @Override
        public void onError(WebSocket socket, Throwable error) {
            inbox.fail(error);
        }
    }
}
