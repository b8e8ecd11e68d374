package dev.turnout.acceptance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.assembly.Standard;
import dev.turnout.app.run.BatchJob;
import dev.turnout.batch.Audit;
import dev.turnout.batch.BatchLayer;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Wire;
import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Trend;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.keywords.BuiltInKeywords;
import dev.turnout.recount.Tables;
import dev.turnout.serving.Query;
import dev.turnout.simulator.Simulator;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.handover.Generation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Both layers, on real servers. Each test goes on from the history that the one before has left. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LambdaTest {
    private static final long HOUR = 3_600_000;
    private static final List<String> VIEWS =
            List.of("events", "countries", "cities", "topics", "keywords", "hashtags");
    private static final Path BOILERPLATE = Shared.directory("lambda-lists").resolve("boilerplate.txt");

    private static Pipeline pipeline;
    private static Deployment deployment;

    @BeforeAll
    static void start() {
        Deployment.write(BOILERPLATE, "meetup");
        // A shallow top, so that leaders often fall out of it.
        pipeline = new Pipeline(
                "lambda",
                Map.of(
                        "top-depth",
                        3,
                        "horizon",
                        "30d",
                        "outputs.rsvps-final-table",
                        "lambda_RSVPS_FINAL_TABLE",
                        "outputs.topic-keywords",
                        "lambda_TOPIC_KEYWORDS",
                        "outputs.keywords-counted",
                        "lambda_KEYWORDS_COUNTED",
                        "outputs.enabled",
                        true,
                        "keywords.boilerplate",
                        BOILERPLATE.toString()));
        deployment = pipeline.deployment;
    }

    @AfterAll
    static void stop() {
        pipeline.close();
    }

    private static Tables expected() {
        return pipeline.sender
                .recount()
                .views(new BuiltInKeywords(deployment.settings().keywords().get())::keywords);
    }

    private static List<Audit.Difference> audit() {
        List<Audit.Difference> differences = new ArrayList<>();
        new Audit(Sparks.session(deployment.settings()), deployment.settings(), deployment.cassandra(), new Standard())
                .run(differences::add);
        return differences;
    }

    @Test
    @Order(1)
    void batchPlusSpeedEqualsTheRecountWhereverTheCutFalls() {
        Random random = new Random(1);
        Simulator simulator = new Simulator(1, false);
        List<String> lines = IntStream.range(0, 1200)
                .mapToObj(i -> simulator.next(Simulator.EPOCH + i / 40 * HOUR))
                .collect(Collectors.toList());
        lines.addAll(List.copyOf(lines.subList(0, 300)));
        Collections.shuffle(lines, random);
        for (int round = 0; round < 2; round++) {
            CompletableFuture<Long> batch = null;
            int cutAt = 1 + random.nextInt(6);
            for (int step = 0; step < 10; step++) {
                pipeline.send(lines.subList(round * 750 + step * 75, round * 750 + step * 75 + 75));
                batch = step == cutAt ? CompletableFuture.supplyAsync(deployment::batch) : batch;
            }
            batch.join();
            deployment.awaitServed();
            assertThat(deployment.differences(expected(), VIEWS)).isEmpty();
        }
        deployment.await(
                "the old realtime table to be truncated",
                () -> deployment
                                .cassandra()
                                .execute("SELECT scope FROM turnout.realtimeview_"
                                        + deployment
                                                .serving()
                                                .control()
                                                .serving()
                                                .slot()
                                                .other() + " LIMIT 1")
                                .one()
                        == null);
    }

    @Test
    @Order(2)
    void windowsAndSeriesEqualTheRecount() {
        Tables expected = expected();
        for (Map.Entry<String, String> trend :
                Map.of("hashtags", "1h", "topics", "24h").entrySet()) {
            String last = expected.views().stream()
                    .filter(view -> view.startsWith(trend.getKey() + "@"))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            assertThat(expected.scopes(last)).hasSizeGreaterThan(1).allSatisfy(scope -> assertThat(expected.difference(
                            last,
                            scope,
                            Query.ALL,
                            deployment.query(
                                    new Query(trend.getKey(), scope, null, Query.ALL, trend.getValue(), false, false))))
                    .isEmpty());
        }
        assertThat(expected.difference(
                        "keywords",
                        "world",
                        Query.ALL,
                        deployment.query(new Query("keywords", "world", null, Query.ALL, "7d", false, false))))
                .isEmpty();
        List<ObjectNode> series = deployment.query(new Query("hashtags", "world", "#Music", 1, "48h", false, true));
        assertThat(series).hasSize(48);
        assertThat(series.stream().mapToLong(row -> row.path("count").asLong()).sum())
                .isEqualTo(Long.parseLong(expected.rows("hashtags", "world").stream()
                        .filter(row -> row.get("hashtag").equals("music"))
                        .findFirst()
                        .orElseThrow()
                        .get("count")));
    }

    @Test
    @Order(3)
    void aPlantedBurstTrendsAndThenFadesAndTheLeaderNeverDoes() {
        Simulator simulator = new Simulator(2, false);
        IntFunction<List<String>> hour = at -> Stream.generate(() -> simulator.next(Simulator.EPOCH + at * HOUR))
                .limit(150)
                .toList();
        Supplier<List<String>> trending = () -> new RankTable(deployment.cassandra(), "trending_hashtags")
                .read("world").stream().map(row -> row.path("hashtag").asText()).toList();
        pipeline.send(
                IntStream.range(30, 36).mapToObj(hour).flatMap(List::stream).toList());
        simulator.plantBurst("solstice");
        pipeline.send(hour.apply(36));
        deployment.await("the burst to trend", () -> trending.get().contains("solstice"));
        assertThat(pipeline.all("hashtags").get(0).path("hashtag").asText()).isEqualTo("music");
        assertThat(trending.get()).doesNotContain("music");
        simulator.plantBurst(null);
        pipeline.send(
                IntStream.range(37, 40).mapToObj(hour).flatMap(List::stream).toList());
        deployment.await("the burst to fade", () -> !trending.get().contains("solstice"));
    }

    @Test
    @Order(4)
    void aBatchRunAppliesNewListsForgetsAndRepairs() {
        long now = Simulator.EPOCH + 40 * HOUR;
        pipeline.send(List.of(
                Sender.post("ancient", "en", now - 1000 * HOUR, "late"),
                Sender.rsvp("private", 4242, now, "yes", 0, "ro")));
        assertThat(pipeline.value("hashtags", "late", "count")).isEqualTo(1);
        deployment.cassandra().execute("UPDATE turnout.top_hashtags SET count = 1 WHERE scope = 'world' AND rank = 1");
        assertThat(audit().stream().map(difference -> difference.table() + " " + difference.key()))
                .containsExactly("top_hashtags rank 1");

        assertThat(pipeline.table("lambda_KEYWORDS_COUNTED")).containsKey("hiking");
        Deployment.write(BOILERPLATE, "meetup, hiking");
        // The command must not depend on knowing where the master dataset is.
        Path elsewhere = Shared.directory("lambda-elsewhere");
        Deployment.write(
                elsewhere.resolve("turnout.conf"),
                "include file(\"" + deployment.configFile()
                        + "\")\nstorage.master = elsewhere\nkeywords.boilerplate = \"\"");
        assertThat(Outcome.ofMain(
                                elsewhere,
                                "forget",
                                "--member",
                                "4242",
                                "--author",
                                "nobody",
                                "--config",
                                "turnout.conf")
                        .succeeded()
                        .err())
                .contains(
                        "Erased. 1 records of member 4242 are gone from file:"
                                + deployment.settings().storage().master(),
                        "No record of author nobody");
        pipeline.send(List.of(Sender.rsvp("private", 4242, now + 1, "yes", 0, "ro")));
        assertThat(pipeline.value("hashtags", "late", "count")).isEqualTo(1);
        assertThat(pipeline.value("events", "private", "number_rsvps")).isZero();
        assertThat(pipeline.value("keywords", "hiking", "count")).isZero();
        assertThat(deployment.differences(expected(), List.of("hashtags", "keywords")))
                .isEmpty();
        assertThat(audit()).isEmpty();
        Dataset<Row> everyFile = Sparks.session(deployment.settings())
                .read()
                .parquet(deployment.settings().storage().master() + "/records/source=rsvps");
        assertThat(everyFile
                        .selectExpr(
                                "count_if(string(value) LIKE '%private%' AND string(value) LIKE '%4242%')",
                                "count(*) > 100")
                        .first())
                .isEqualTo(RowFactory.create(0L, true));
    }

    @Test
    @Order(6)
    void aLargeScopesWindowIsReadFromAShortlistThatCheckCovers() {
        long hour = Simulator.EPOCH / HOUR + 41;
        Trend trend = new Trend(Query.top("hashtags", "world", 1)
                .shapeAmong(deployment.serving().control().serving().publicViews()));
        String scope = Trend.scope("world", hour / trend.period());
        pipeline.send(IntStream.range(0, 1500)
                .mapToObj(i -> Sender.post("wide" + i, "", hour * HOUR, "a" + i, "b" + i, "c" + i % 7))
                .toList());
        assertShortlistServes(trend, scope, hour);
        assertThat(audit()).isEmpty();

        Generation generation = deployment.serving().control().serving();
        try (Writes writes = new Writes(deployment.cassandra())) {
            Shortlist list = new ViewReader(deployment.cassandra(), generation)
                    .shortlist(trend, scope)
                    .orElseThrow();
            list.put("c0", null);
            ViewWriter.realtime(deployment.cassandra(), writes, generation, 1 << 20)
                    .list(trend.shape().name(), scope, Wire.bytes(list::write));
        }
        assertThat(audit()).extracting(Audit.Difference::key).containsExactly("c0");

        assertThat(continuedFrom(deployment.batch())).isEqualTo(generation.number());
        assertShortlistServes(trend, scope, hour);
    }

    private static void assertShortlistServes(Trend trend, String scope, long hour) {
        assertThat(deployment
                        .serving()
                        .read((generation, rows) -> rows.shortlist(trend, scope))
                        .value())
                .isPresent();
        assertThat(expected()
                        .difference(
                                "hashtags@" + hour,
                                "world",
                                3,
                                deployment.query(new Query("hashtags", "world", null, 3, "1h", false, false))))
                .isEmpty();
    }

    private static long continuedFrom(long generation) {
        return new Snapshot(Sparks.session(deployment.settings()), deployment.settings(), generation)
                .manifest()
                .orElseThrow()
                .continued();
    }

    @Test
    @Order(7)
    void aBatchRunParsesEverythingWhenAskedToOrWhenTheLastOnesFilesAreDamaged() throws IOException {
        long generation = new BatchJob(deployment.settings(), deployment.cassandra(), false).run(false, true);
        assertThat(continuedFrom(generation)).isZero();

        try (Stream<Path> files =
                Files.list(deployment.directory().resolve("checkpoints/generation-" + generation + "/wholes"))) {
            Files.delete(files.filter(file -> file.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow());
        }
        assertThat(continuedFrom(deployment.batch())).isZero();
        assertThat(deployment.differences(expected(), List.of("hashtags"))).isEmpty();
    }

    @Test
    @Order(5)
    void eachOutputTopicEqualsItsView() {
        BiFunction<Collection<ObjectNode>, String, List<String>> pairs = (rows, columns) -> rows.stream()
                .map(row -> Stream.of(columns.split(" "))
                        .map(column -> row.path(column).toString())
                        .collect(joining(" ")))
                .sorted()
                .toList();
        assertThat(pairs.apply(
                        pipeline.table("lambda_RSVPS_FINAL_TABLE").values(),
                        "EVENTID EVENT_GROUP__COUNTRY RSVPS_COUNT"))
                .isNotEmpty()
                .isEqualTo(pairs.apply(pipeline.all("events"), "event_id country rsvps_count"));
        assertThat(pairs.apply(pipeline.table("lambda_KEYWORDS_COUNTED").values(), "KEYWORD COUNT_K COUNTRY"))
                .isNotEmpty()
                .isEqualTo(pairs.apply(pipeline.all("keywords"), "keyword count countries"));
        assertThat(pipeline.table("lambda_TOPIC_KEYWORDS").values().stream()
                        .mapToLong(event -> event.path("keywords").size())
                        .sum())
                .isEqualTo(pipeline.all("keywords").stream()
                        .mapToLong(row -> row.path("count").asLong())
                        .sum());
    }

    @Test
    @Order(8)
    void dataOfANewerFormatIsRefused() throws IOException {
        SparkSession spark = Sparks.session(deployment.settings());
        Deployment.write(deployment.directory().resolve("checkpoints/generation-999/manifest.json"), "{\"format\":99}");
        assertThatThrownBy(() -> BatchLayer.requireKnownFormats(spark, deployment.settings()))
                .hasMessageContaining("the state")
                .hasMessageContaining("format version 99");
        Files.delete(deployment.directory().resolve("master/.format.crc"));
        Deployment.write(deployment.directory().resolve("master/format"), "99");
        assertThatThrownBy(() -> BatchLayer.requireKnownFormats(spark, deployment.settings()))
                .hasMessageContaining("the master dataset");
        deployment.cassandra().execute("UPDATE turnout.formats SET version = 99 WHERE name = 'schema'");
        assertThatThrownBy(() -> dev.turnout.storage.cassandra.Schema.ensure(deployment.cassandra()))
                .hasMessageContaining("upgrade Turnout");
    }
}
