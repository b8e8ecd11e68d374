package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.typesafe.config.ConfigFactory;
import dev.turnout.bench.Buckets;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.keywords.BuiltInKeywords;
import dev.turnout.recount.Tables;
import dev.turnout.serving.Query;
import dev.turnout.simulator.Simulator;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.kafka.KafkaClients;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data directories that earlier releases wrote, with batch rows, realtime rows, SQL views and output topics. */
class UpgradeTest {
    @TempDir
    Path directory;

    private Outcome turnout(String... words) {
        return Outcome.ofMain(
                directory,
                Stream.concat(Stream.of(words), Stream.of("--config", "turnout.conf", "--data-dir", "stack"))
                        .toArray(String[]::new));
    }

    @AfterEach
    void stop() {
        turnout("down");
    }

    /** {@code releases/record} makes the archive of a release. Every format that was released stays listed here. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void itOpensWholeAndGoesOn(int format) throws IOException {
        Path archive =
                Shared.HOME.resolve("testing/acceptance/src/test/resources/releases/format-" + format + ".tar.xz");
        Outcome.of(directory, List.of("tar", "xJf", archive.toString())).succeeded();
        Map<String, Object> settings = new HashMap<>();

        turnout("up", "--detach", "--free-ports").succeeded();

        ConfigFactory.parseFile(directory.resolve("stack/stack.conf").toFile())
                .entrySet()
                .forEach(entry -> settings.put(entry.getKey(), entry.getValue().unwrapped()));
        try (Deployment stack = new Deployment(directory.resolve("client"), "turnout", settings);
                Sender sender = new Sender(stack.settings().kafka())) {
            for (String view : List.of("events", "countries", "cities", "topics", "hashtags", "bikes", "answers")) {
                List<ObjectNode> before = Shared.lines(directory.resolve("served/" + view + ".jsonl")).stream()
                        .map(Json::object)
                        .toList();
                assertThat(stack.query(Query.top(view, "world", Query.ALL)))
                        .as(view)
                        .isNotEmpty()
                        .isEqualTo(before);
                assertThat(new RankTable(stack.cassandra(), "top_" + view).read("world"))
                        .as(view)
                        .isEqualTo(before.subList(0, Math.min(100, before.size())));
            }
            assertThat(stack.serving().rejects().rows()).hasSize(1);
            assertThat(stack.table("RSVPS_FINAL_TABLE"))
                    .hasSameSizeAs(Shared.lines(directory.resolve("served/events.jsonl")));

            Shared.lines(directory.resolve("sent.jsonl")).forEach(sender.recount()::add);
            assertThat(new Buckets(stack, sender.recount().views()).differences(scope -> true))
                    .isEmpty();
            sender.send(List.of(Sender.rsvp("s7e0", 2, Simulator.EPOCH, "yes", 3, "ro")));
            // Member 1 was forgotten under the earlier release.
            sender.sendUncounted(List.of(sender.record(Sender.rsvp("s7e0", 1, Simulator.EPOCH, "yes", 0, "ro"))));
            stack.sql(ScriptParser.parse("INSERT INTO docks VALUES ('e', 5, 'Cluj')"));

            assertThat(stack.differences(sender.recount().views(), List.of("countries", "events", "hashtags")))
                    .isEmpty();
            assertThat(stack.table("bikes"))
                    .isEqualTo(Map.of(
                            "Cluj",
                            Json.object("{\"bikes\":9,\"fullest\":5}"),
                            "Arad",
                            Json.object("{\"bikes\":3,\"fullest\":2}")));

            // The release had another extractor. Nobody asks for the batch run that applies today's.
            Tables expected = sender.recount()
                    .views(new BuiltInKeywords(stack.settings().keywords().get())::keywords);
            assertThat(expected.rows("keywords", "world")).isNotEmpty();
            await().atMost(Duration.ofMinutes(4))
                    .pollInterval(Duration.ofSeconds(2))
                    .untilAsserted(() -> assertThat(stack.differences(expected, List.of("keywords")))
                            .isEmpty());
            if (format >= 3) {
                joinsWindowsAndStreamViewsGoOn(stack);
            }
        }
    }

    private void joinsWindowsAndStreamViewsGoOn(Deployment stack) {
        for (String view : List.of("trips", "rush")) {
            assertThat(stack.query(Query.top(view, "world", Query.ALL)))
                    .as(view)
                    .isNotEmpty()
                    .isEqualTo(Shared.lines(directory.resolve("served/" + view + ".jsonl")).stream()
                            .map(Json::object)
                            .toList());
        }
        // The release had dropped this view, and left its topic.
        stack.sql(
                ScriptParser.parse(
                        "INSERT INTO rides VALUES ('bo', 'e', 62000); CREATE TABLE riders AS SELECT rider, COUNT(*) AS n FROM rides WHERE rider = 'bo' GROUP BY rider"));
        assertThat(stack.table("RIDERS")).isEqualTo(Map.of("bo", Json.object("{\"N\":2}")));
        assertThat(stack.table("RUSH")).hasSize(4);
        List<String> trips = new ArrayList<>();
        KafkaClients.readAll(
                stack.settings().kafka(),
                "TRIPS",
                record -> trips.add(
                        record.value() == null
                                ? "withdrawn"
                                : Json.object(new String(record.value(), UTF_8))
                                        .path("TOWN")
                                        .asText()));
        assertThat(trips)
                .as("no message is repeated")
                .containsExactlyInAnyOrder("Cluj", "Cluj", "Arad", "Arad", "withdrawn", "Cluj");
        assertThat(stack.status().path("problems")).isEmpty();
    }
}
