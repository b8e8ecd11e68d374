package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.app.run.Forgetting;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.MockService;
import dev.turnout.bench.Sender;
import dev.turnout.bench.faults.Touchy;
import dev.turnout.core.Json;
import dev.turnout.engine.Sparks;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Query;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Guarantees 6 and 7, the order of a stream view's topic, and erasure, on real servers. */
class SafetyTest {
    private static final AtomicBoolean REGISTRY_UP = new AtomicBoolean(true);
    private static final String SCHEMA =
            "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"n\",\"type\":\"int\"}]}";
    private static final MockService REGISTRY = new MockService(
            call -> call.reply(REGISTRY_UP.get() ? 200 : 503, "", Json.write(Map.of("schema", SCHEMA))));

    private static Pipeline pipeline;
    private static Deployment deployment;

    /** One script, since each would cost a batch run. */
    @BeforeAll
    static void start() throws IOException {
        pipeline = new Pipeline(
                "safety",
                Map.of(
                        "sql.schema-registry",
                        REGISTRY.url("http"),
                        "extensions",
                        List.of(Touchy.jar(Shared.directory("touchy")))));
        deployment = pipeline.deployment;
        deployment.topics().create(List.of("safe-taps"), Map.of("retention.ms", "-1"), 3, 1);
        deployment.topics().create(List.of("safe-small"), Map.of("max.message.bytes", "5000"), 1, 1);
        tap(0, 3000);
        sql("""
            CREATE STREAM taps (who STRING KEY, n INT, at BIGINT) WITH (KAFKA_TOPIC='safe-taps', VALUE_FORMAT='JSON', TIMESTAMP='at');
            CREATE STREAM tapped WITH (KAFKA_TOPIC='safe-tapped', PARTITIONS=2) AS SELECT who, n FROM taps;
            CREATE STREAM avro (n INT) WITH (KAFKA_TOPIC='safe-avro', VALUE_FORMAT='AVRO');
            CREATE TABLE avro_sum WITH (KAFKA_TOPIC='safe-sum', VALUE_FORMAT='JSON') AS SELECT SUM(n) AS n FROM avro;
            CREATE STREAM orders (mail STRING KEY, note STRING) WITH (KAFKA_TOPIC='safe-orders', VALUE_FORMAT='JSON');
            CREATE TABLE people (id STRING PRIMARY KEY, mail STRING) WITH (KAFKA_TOPIC='safe-people', VALUE_FORMAT='JSON');
            CREATE STREAM noted WITH (KAFKA_TOPIC='safe-small') AS SELECT mail, note FROM orders;
            CREATE STREAM echo (mail STRING KEY, note STRING) WITH (KAFKA_TOPIC='safe-small', VALUE_FORMAT='JSON');
            CREATE TABLE echoes WITH (KAFKA_TOPIC='safe-echoes') AS SELECT COUNT(*) AS n FROM echo WHERE note = 'kept';
            CREATE TABLE buyers WITH (KAFKA_TOPIC='safe-buyers') AS SELECT id, COUNT(*) AS n FROM orders o JOIN people p ON o.mail = p.mail GROUP BY id;
            CREATE STREAM said WITH (KAFKA_TOPIC='safe-said') AS SELECT EXPLODE(hashtags) AS tag, text FROM posts""");
    }

    @AfterAll
    static void stop() {
        pipeline.close();
        REGISTRY.close();
    }

    private static List<Answer> sql(String script) {
        return deployment.sql(ScriptParser.parse(script));
    }

    private static void put(String topic, String key, String value) {
        pipeline.sender.sendUncounted(List.of(new ProducerRecord<>(topic, key.getBytes(UTF_8), value.getBytes(UTF_8))));
    }

    /** Kafka's timestamps fall as the offsets rise, and ROWTIME lies in the year 2100. */
    private static void tap(int from, int to) {
        pipeline.sender.sendUncounted(IntStream.range(from, to)
                .mapToObj(n -> new ProducerRecord<>(
                        "safe-taps",
                        null,
                        1_000_000L - n,
                        ("k" + n % 40).getBytes(UTF_8),
                        Json.write(Map.of("n", n, "at", 4_102_444_800_000L - n)).getBytes(UTF_8)))
                .toList());
    }

    private static String turnout(String command, String... arguments) {
        return Outcome.ofMain(
                        deployment.directory(),
                        deployment.command(command, arguments).toArray(String[]::new))
                .succeeded()
                .err();
    }

    @Test
    void aStreamViewsTopicHasEachKeysMessagesInOrderWithTheirRowTime() {
        tap(3000, 9000);
        deployment.awaitServed();
        Map<String, List<Integer>> byKey = new HashMap<>();
        for (ConsumerRecord<byte[], byte[]> record : pipeline.topic("safe-tapped")) {
            int n = Json.object(new String(record.value(), UTF_8)).path("N").asInt();
            assertThat(record.timestamp()).isEqualTo(4_102_444_800_000L - n);
            byKey.computeIfAbsent(new String(record.key(), UTF_8), key -> new ArrayList<>())
                    .add(n);
        }
        assertThat(byKey).isEqualTo(IntStream.range(0, 9000).boxed().collect(Collectors.groupingBy(n -> "k" + n % 40)));
    }

    @Test
    void aViewIsRefusedATopicThatAnotherProgramHasWritten() {
        deployment.topics().createCompacted(List.of("safe-theirs"));
        put("safe-theirs", "k1", "{\"N\":1}");
        assertThatThrownBy(
                        () -> sql(
                                "CREATE STREAM first AS SELECT * FROM taps; CREATE TABLE n WITH (KAFKA_TOPIC='safe-theirs') AS SELECT who, COUNT(*) AS n FROM taps GROUP BY who"))
                .hasMessageContaining("the topic safe-theirs holds records that another program wrote");
        assertThat(Catalogue.register(deployment.cassandra()).read().names()).doesNotContain("FIRST", "N");
        assertThat(pipeline.topic("safe-theirs")).hasSize(1);
    }

    @Test
    void aOneOffSelectReadsNoFile() {
        String records = deployment.directory().resolve("master/records").toString();
        for (String query : List.of(
                "SELECT * FROM table_changes_by_path('%s', 0)",
                "SELECT (SELECT COUNT(*) FROM table_changes('delta.`%s`', 0))",
                "SELECT java_method('java.lang.System', 'getProperty', '%s')")) {
            assertThatThrownBy(() -> sql(query.formatted(records)))
                    .hasMessageMatching("(?is).*(could not resolve|cannot resolve|not allowed|no file).*");
        }
        assertThat(sql("SELECT SUM(x) AS s FROM range(3) LATERAL VIEW explode(array(id, 1)) AS x")
                        .get(0)
                        .rows()
                        .get(0)
                        .json())
                .isEqualTo("{\"s\":6}");
    }

    @Test
    void viewsThatCannotGoOnKeepTheirRowsThroughAHandOverAndCatchUpByThemselves() throws IOException {
        BiConsumer<Integer, Integer> avro = (schema, n) -> pipeline.sender.sendUncounted(List.of(
                new ProducerRecord<>("safe-avro", new byte[] {0, 0, 0, 0, schema.byteValue(), (byte) (2 * n)})));
        avro.accept(1, 5);
        pipeline.send(List.of(Sender.post("calm", "zt", 1_700_000_000_000L, "calm")));
        put("safe-sum", "theirs", "{\"N\":1}");
        Path loop = Files.writeString(deployment.directory().resolve("loop"), "");
        REGISTRY_UP.set(false);
        avro.accept(2, 7);
        pipeline.send(List.of(Sender.post(loop.toString(), "zt", 1_700_000_000_000L, "loops")));

        for (Runnable step : List.<Runnable>of(() -> {}, deployment::batch)) {
            step.run();
            assertThat(pipeline.value("hashtags", "loops", "count")).isOne();
            assertThat(pipeline.all("avro_sum")).containsExactly(Json.object("{\"N\":5}"));
            assertThat(new RankTable(deployment.cassandra(), "top_touchy").read("world"))
                    .containsExactly(Json.object("{\"what\":\"posts\",\"count\":1}"));
            assertThat(deployment
                            .query(new Query("touchy", "world", "posts", 1, "1h", false, false))
                            .get(0)
                            .path("count")
                            .asInt())
                    .isOne();
            assertThat(deployment.status().path("set_aside").findValuesAsText("view"))
                    .containsExactlyInAnyOrder("AVRO_SUM", "touchy");
            assertThat(get("/api/views/avro_sum"))
                    .containsPattern("\"stale\":\"the view AVRO_SUM is set aside.*schema registry.*503");
        }
        deployment.await("the metrics", () -> get("/metrics").contains("turnout_view_set_aside{view=\"touchy\"} 1"));

        Files.delete(loop);
        REGISTRY_UP.set(true);
        deployment.await(
                "the views to catch up",
                () -> deployment.status().path("set_aside").isEmpty());
        deployment.awaitServed();
        assertThat(pipeline.value("touchy", "posts", "count")).isEqualTo(2);
        assertThat(pipeline.table("safe-sum"))
                .isEqualTo(Map.of("", Json.object("{\"N\":12}"), "theirs", Json.object("{\"N\":1}")));
    }

    private static String get(String path) {
        try (InputStream in =
                URI.create(deployment.settings().http().url() + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void whatIsForgottenIsInNoFileAndOnNoViewsTopic() throws IOException {
        sql(
                "INSERT INTO people VALUES ('p1', 'old-zq7x'), ('p1', 'zq7x@mail'), ('p2', 'bo@mail'); INSERT INTO orders VALUES ('zq7x@mail', 'gone'), ('bo@mail', 'kept')");
        put("safe-people", "p3", "{\"mail\":\"zq7x@mail\"");
        put(
                "safe-orders",
                "bo@mail",
                "{\"note\":\""
                        + new Random(1)
                                .ints(6000, 0, 10)
                                .mapToObj(Integer::toString)
                                .collect(joining()) + "\"}");
        pipeline.send(List.of(
                "{\"id\":7,\"user\":{\"id_str\":\"77\"},\"text\":\"#a vk3w\"}",
                "{\"id\":8,\"user\":{\"id_str\":\"88\"},\"text\":\"#b stays\"}"));
        deployment.batch();
        assertThat(deployment.serving().rejects().rows())
                .anyMatch(reject -> reject.json().matches(".*view NOTED.*max.message.bytes.*safe-orders/0@2.*"));
        assertThat(holders("zq7x")).contains("master", "checkpoints", "safe-small");

        assertThat(turnout("forget", "--author", "77", "--from", "people", "--where", "mail = 'zq7x@mail'"))
                .contains(
                        "2 messages of people and 1 rejects",
                        "safe-said by " + LocalDate.now(ZoneOffset.UTC).plusDays(8));
        assertThat(holders("vk3w")).containsExactly("safe-said");
        assertThat(forget("orders", true))
                .contains(
                        "The views' topics are clean.",
                        "copies stay in the topic safe-orders",
                        "declared over the view's topic safe-small");
        assertThat(forget("echo", false)).contains("Erased. 2 messages");

        assertThat(holders("vk3w")).isEmpty();
        assertThat(holders("zq7x")).isEmpty();
        assertThat(pipeline.table("safe-buyers")).isEqualTo(Map.of("p2", Json.object("{\"N\":2}")));
        assertThat(pipeline.topic("safe-said").stream().map(record -> new String(record.value(), UTF_8)))
                .anyMatch(value -> value.contains("stays"));
        assertThat(pipeline.all("echoes"))
                .as("a row that was written again is no new message")
                .containsExactly(Json.object("{\"N\":1}"));
    }

    private static String forget(String from, boolean now) {
        StringBuilder said = new StringBuilder();
        Forgetting forgetting =
                new Forgetting(deployment.settings(), deployment.cassandra(), deployment.topics(), said::append);
        forgetting.messages(from, "mail = 'zq7x@mail'");
        forgetting.erase(false, now);
        return said.toString();
    }

    /** Every place that holds a text, with its bytes unpacked. */
    private static Set<String> holders(String text) throws IOException {
        Set<String> holders = new TreeSet<>();
        for (String folder : List.of("master", "checkpoints")) {
            for (File file : org.apache.commons.io.FileUtils.listFiles(
                    deployment.directory().resolve(folder).toFile(), null, true)) {
                if (StoredBytes.of(file, Sparks.session(deployment.settings())).contains(text)) {
                    holders.add(folder);
                }
            }
        }
        for (String topic : List.of("safe-small", "safe-buyers", "safe-said")) {
            KafkaClients.readWhile(deployment.settings().kafka(), topic, Offsets.START, false, record -> {
                if (Stream.of(record.key(), record.value())
                        .anyMatch(bytes -> bytes != null && new String(bytes, UTF_8).contains(text))) {
                    holders.add(topic);
                }
                return true;
            });
        }
        if (deployment.serving().rejects().rows().toString().contains(text)) {
            holders.add("rejects");
        }
        return holders;
    }
}
