package dev.turnout.app;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.app.run.SqlHost;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.serving.Answer;
import dev.turnout.serving.ServingLayer;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.Topics;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs statements. A query goes to the pipeline first, which answers from its served rows if it can, and needs no Spark for that. */
record Queries(Settings settings, Cassandra cassandra, Topics topics, boolean mayRunBatchHere) {
    void run(List<SqlStatement> statements, boolean wait, Consumer<Answer> out) {
        SqlHost host = new SqlHost(settings, new ServingLayer(cassandra), topics, mayRunBatchHere, Terminal::say, out);
        Optional<JsonNode> served =
                statements.size() == 1 && statements.get(0) instanceof SqlStatement.OneOff once && !wait
                        ? served(once.query(), host)
                        : Optional.empty();
        served.ifPresentOrElse(
                result -> {
                    out.accept(Answer.of(result));
                    result.path("failures").forEach(failure -> Terminal.say("warning: " + failure.asText()));
                },
                () -> host.run(statements, wait));
    }

    /** Empty too if it fails, since the other path words every error with its place in the script. */
    private Optional<JsonNode> served(Select query, SqlHost host) {
        if (query.window() != null
                || !query.partitionBy().isEmpty()
                || !query.types().isEmpty()
                || !Schema.exists(cassandra)
                || !Lease.isHeld(cassandra, Layer.SPEED)
                || !isOurs()) {
            return Optional.empty();
        }
        Function<Integer, Optional<JsonNode>> ask = rows -> send(
                "/api/select?served&top=" + rows,
                HttpRequest.newBuilder()
                        .header(
                                "Authorization",
                                "Bearer " + settings.http().token().reveal())
                        .POST(HttpRequest.BodyPublishers.ofString(query.text().text())));
        boolean caughtUp = host.isCaughtUp();
        Optional<JsonNode> result = ask.apply(caughtUp ? 100_000 : 1);
        if (result.isPresent() && !caughtUp) {
            host.catchUp();
            result = ask.apply(100_000);
        }
        return result.filter(json -> json.path("complete").asBoolean());
    }

    /** Another Turnout may have that port. The start of the generation that it serves tells them apart. */
    private boolean isOurs() {
        Generation served = new ServingLayer(cassandra).control().serving();
        return served != null
                && send("/healthz", HttpRequest.newBuilder())
                        .filter(health -> health.path("started").asLong() == served.startedAt())
                        .isPresent();
    }

    private Optional<JsonNode> send(String path, HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = HttpClient.newBuilder()
                    .connectTimeout(Duration.ofSeconds(2))
                    .build()
                    .send(
                            request.uri(URI.create(settings.http().url() + path))
                                    .timeout(Duration.ofMinutes(2))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());
            return response.statusCode() == 200 ? Optional.of(Json.exact(response.body())) : Optional.empty();
        } catch (IOException | IllegalArgumentException | UnreadableException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TurnoutException("interrupted", e);
        }
    }
}
