package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Waiting;
import dev.turnout.serving.Query;
import dev.turnout.simulator.Simulator;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Phase;
import dev.turnout.storage.kafka.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Ordinary use that is easy to get wrong. Each result is asserted before a batch run could repair it. */
class ExactnessTest {
    private static final long OLD = Simulator.EPOCH;
    private static final long NEW = OLD + Duration.ofDays(60).toMillis();

    private static Pipeline pipeline;
    private static Deployment deployment;

    @BeforeAll
    static void start() {
        pipeline = new Pipeline("exact", Map.of());
        deployment = pipeline.deployment;
        deployment.sql(ScriptParser.parse("""
                CREATE TABLE stock(_key string, n int, shelf string, note string) FORMAT (string, json);
                INSERT INTO total SELECT TABLE SUM(n) AS n, MAX(note) AS note FROM stock GROUP BY shelf"""));
    }

    @AfterAll
    static void stop() {
        pipeline.close();
    }

    private static void stock(int keys, IntFunction<String> value, String prefix) {
        try (Sender sender = new Sender(deployment.settings().kafka())) {
            sender.sendUncounted(IntStream.range(0, keys)
                    .mapToObj(key -> new ProducerRecord<>(
                            "stock",
                            (prefix + key).getBytes(UTF_8),
                            value.apply(key).replace('\'', '"').getBytes(UTF_8)))
                    .toList());
        }
    }

    @Test
    void anEventThatGoesColdAtTheFlipKeepsItsCount() {
        List<String> history = new ArrayList<>(
                List.of(Sender.rsvp("old", 0, OLD, "yes", 0, "ro"), Sender.post("old", "en", OLD, "once")));
        IntStream.range(0, 30)
                .forEach(i -> history.addAll(
                        List.of(Sender.rsvp("new" + i, 0, NEW, "yes", 0, "ro"), Sender.post("new" + i, "en", NEW))));
        pipeline.send(history);
        CompletableFuture<Long> batch = CompletableFuture.supplyAsync(deployment::batch);
        deployment.await(
                "the cut", () -> deployment.serving().control().handOver().phase() == Phase.BUILDING || batch.isDone());
        List<Long> served = new ArrayList<>();
        for (int member = 1; member <= 1200 || !batch.isDone(); member += 100) {
            pipeline.sender.send(IntStream.range(member, Math.min(1201, member + 100))
                    .mapToObj(id -> Sender.rsvp("old", id, NEW, "yes", 0, "ro"))
                    .toList());
            served.add(pipeline.value("events", "old", "number_rsvps"));
            Waiting.sleep(Duration.ofMillis(200));
        }
        pipeline.send(List.of(Sender.post("old", "en", NEW, "once")));
        served.add(pipeline.value("events", "old", "number_rsvps"));

        assertThat(served).isSorted().endsWith(1201L);
        assertThat(pipeline.value("hashtags", "once", "count")).isEqualTo(1);
        assertThat(deployment.status().path("generation").asLong()).isEqualTo(batch.join());
        assertThat(deployment.directory().resolve("checkpoints/generation-" + batch.join() + "/cold-entities"))
                .isNotEmptyDirectory();
    }

    @Test
    void aTableWhoseTopicGetsMorePartitionsKeepsItsLatestValues() throws Exception {
        stock(200, key -> "{'shelf':'all','n':5}", "k");
        stock(200, key -> "{'shelf':'all','n':1}", "k");
        try (Admin admin =
                Admin.create(KafkaClients.properties(deployment.settings().kafka()))) {
            admin.createPartitions(Map.of("stock", NewPartitions.increaseTo(7)))
                    .all()
                    .get();
        }
        deployment.await(
                "the partitions",
                () -> deployment.topics().ends(List.of("stock")).byPartition().size() == 7);
        stock(200, key -> "{'shelf':'all','n':2}", "k");
        deployment.awaitServed();
        assertThat(pipeline.value("total", "all", "n")).isEqualTo(400);

        deployment.batch();
        assertThat(pipeline.value("total", "all", "n")).isEqualTo(400);
        deployment.sql(ScriptParser.parse("DELETE FROM stock WHERE n = 2 AND _key != 'k0'"));
        assertThat(deployment.table("total").get("all").path("n").asInt()).isEqualTo(2);
    }

    @Test
    void aTopListOfLongTextsIsServedWhole() {
        String text = "x".repeat(200_000);
        stock(110, key -> "{'shelf':'s" + key + "','n':1000,'note':'" + text + "'}", "long");
        deployment.awaitServed();

        assertThat(deployment.query(Query.top("total", "world", 100)))
                .hasSize(100)
                .allMatch(row -> row.path("note").asText().equals(text));
        assertThat(new RankTable(deployment.cassandra(), "top_total").read("world"))
                .hasSize(100)
                .allMatch(row -> row.path("n").asInt() == 1000);
        deployment.sql(ScriptParser.parse("DELETE FROM stock WHERE n = 1000"));
    }

    @Test
    void aRealtimeTableThatWasEmptiedIsNeverRead() {
        pipeline.send(List.of(Sender.post("sealed", "en", NEW, "sealed")));
        Generation emptied = deployment.serving().control().serving();
        deployment.cassandra().alter("TRUNCATE turnout." + emptied.tables().name("realtimeview"));

        assertThatThrownBy(() -> pipeline.value("hashtags", "sealed", "count")).hasMessageContaining("were emptied");
        deployment.await(
                "the rebuild", () -> deployment.status().path("generation").asLong() > emptied.number());
        deployment.awaitServed();
        assertThat(pipeline.value("hashtags", "sealed", "count")).isEqualTo(1);
    }
}
