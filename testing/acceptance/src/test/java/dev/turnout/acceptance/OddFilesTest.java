package dev.turnout.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.engine.Sparks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The odd but ordinary files, through {@code report} and through a stack. */
class OddFilesTest {
    private static final String RESULTS = """
            dates               | hashtags | hashtag count                          | dated 4
            seconds             | events   | event_id number_rsvps                  | walk 1
            unknown-position    | cities   | city lat number_rsvps                  | Braga null 1
            spellings           | hashtags | hashtag count                          | izmir 2, köln 2
            x-new-names         | hashtags | hashtag count                          | second 1, third 1
            x-compliance        | hashtags | hashtag count                          | kept 1
            bluesky-shapes      | hashtags | hashtag count                          | sky 2
            account-deleted     | hashtags | hashtag count                          | kept 1
            cancelled           | events   | event_id rsvps_count                   | active 2
            meetup-rest-rsvps   | events   | event_id number_rsvps guests_count     | walk 2 3
            meetup-graphql-page | events   | event_id city                          | a Braga, b Braga
            scraped             | hashtags | hashtag count                          | scraped 1
            """;

    @TempDir
    Path directory;

    private static String cells(List<ObjectNode> rows, String columns) {
        return rows.stream()
                .map(row -> Stream.of(columns.split(" "))
                        .map(column -> row.path(column).asText())
                        .collect(joining(" ")))
                .collect(joining(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = RESULTS)
    void reportGivesEachResult(String file, String view, String columns, String expected) {
        Outcome report = Outcome.ofMain(
                directory,
                "report",
                "--strict",
                "--format",
                "jsonl",
                "--view",
                view,
                Shared.capture("odd/" + file + ".jsonl").toString());

        assertThat(cells(report.rows(), columns)).isEqualTo(expected);
    }

    @Test
    void aVenueGivesThePlaceAndAServerMayDropMarks() {
        reportGivesEachResult("meetup-rest-events", "cities", "country city rsvps_count", "ES Girona 12");
        reportGivesEachResult("thai-tone-marks", "hashtags", "count", "3");
        assertThat(cells(
                        Outcome.ofMain(
                                        directory,
                                        "report",
                                        "--strict",
                                        "--format",
                                        "jsonl",
                                        "--view",
                                        "hashtags",
                                        Shared.capture("odd/mastodon-saved-stream.txt")
                                                .toString())
                                .rows(),
                        "hashtag count"))
                .isEqualTo("tea 2");
    }

    @Test
    void aStackGivesThemTooAndErasesThousandsOfAccountsAtOnce() throws IOException {
        List<String> files = new ArrayList<>();
        for (String name : Stream.concat(RESULTS.lines().map(line -> line.split(" ", 2)[0]), Stream.of("not-ours"))
                .toList()) {
            // The files share some ids, which one stack must tell apart.
            files.add(Files.writeString(
                            directory.resolve(name),
                            Files.readString(Shared.capture("odd/" + name + ".jsonl"))
                                    .replace("did:plc:", "did:plc:" + name)
                                    .replace("\"walk\"", "\"" + name + "\""))
                    .toString());
        }
        files.add(Files.write(
                        directory.resolve("accounts"),
                        IntStream.range(0, 5000)
                                .mapToObj(account -> """
                {"did":"did:plc:%1$d","commit":{"collection":"app.bsky.feed.post","rkey":"r","record":{"text":"#gone"}}}
                {"did":"did:plc:%1$d","kind":"account","account":{"active":false,"status":"deleted"}}""".formatted(account))
                                .toList())
                .toString());

        try (Pipeline pipeline = new Pipeline("odd", Map.of())) {
            pipeline.ingest(files);
            assertThat(pipeline.value("hashtags", "gone", "count"))
                    .as("an erasure waits for a batch run")
                    .isEqualTo(5001);
            assertThat(cells(pipeline.all("events"), "event_id number_rsvps guests_count city lat"))
                    .isEqualTo(
                            "meetup-rest-rsvps 2 3 Braga null, active 0 0 null null, seconds 1 0 null null, unknown-position 1 0 Braga null, a 0 0 Braga null, b 0 0 Braga null");
            assertThat(pipeline.deployment.serving().rejects().rows().stream()
                            .map(row -> row.columns().path("reason").asText()))
                    .hasSize(2)
                    .allMatch(reason -> reason.contains("no text"));

            pipeline.deployment.batch();
            pipeline.ingest(files.subList(files.size() - 1, files.size()));

            assertThat(cells(pipeline.all("hashtags"), "hashtag count"))
                    .isEqualTo("dated 4, izmir 2, kept 2, köln 2, sky 2, scraped 1, second 1, third 1");
            assertThat(Sparks.session(pipeline.deployment.settings())
                            .read()
                            .parquet(pipeline.deployment.settings().storage().master() + "/records/source=posts")
                            .where("string(value) LIKE '%did:plc:%#gone%'")
                            .count())
                    .isZero();
        }
    }
}
