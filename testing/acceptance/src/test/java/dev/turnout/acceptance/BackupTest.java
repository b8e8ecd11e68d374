package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.api.Person;
import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.Backup;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Digest;
import dev.turnout.engine.Sparks;
import dev.turnout.serving.Answer;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.control.Erasure;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.KafkaClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** A backup of a running pipeline, brought back after its topics, tables and files are gone. */
class BackupTest {
    private static final String SQL = """
    CREATE TABLE stock(_key string, n long, shelf string) FORMAT (string, json);
    INSERT INTO shelves SELECT TABLE SUM(n) AS total FROM stock GROUP BY shelf;
    CREATE STREAM sales (item STRING) WITH (KAFKA_TOPIC='sales');
    CREATE TABLE sold AS SELECT item, COUNT(*) AS n FROM sales GROUP BY item;
    INSERT INTO stock(_key, n, shelf) VALUES ('a', 1, 'top'), ('a', 2, 'top'), ('b', 10, 'top'), ('c', 100, 'top');
    INSERT INTO sales VALUES ('a')""";

    private static Backup backupOf(Pipeline pipeline) {
        Deployment of = pipeline.deployment;
        return new Backup(Sparks.session(of.settings()), of.settings(), of.cassandra(), of.topics(), new Standard());
    }

    @Test
    void allThatKafkaAcknowledgedComesBackAndGoesOn() throws Exception {
        Path folder = Shared.directory("backup").resolve("copy");
        String copy = folder.toString();
        Map<String, Object> sameTopics = new HashMap<>();
        try (Pipeline saved = new Pipeline("saved", Map.of());
                Admin admin = Admin.create(
                        KafkaClients.properties(saved.deployment.settings().kafka()))) {
            saved.send(List.of(
                    Sender.rsvp("e", 1, 1, "yes", 0, "ro"),
                    Sender.rsvp("e", 2, 1, "yes", 4, "ro"),
                    Sender.post("1", "en", 1, "rain")));
            saved.deployment.sql(ScriptParser.parse(SQL));
            assertThat(backupOf(saved).save(copy)).isEqualTo(new Backup.Saved(8, 8, 4));
            saved.sender.send(List.of(Sender.post("2", "en", 1, "rain")));
            Erasure.byFingerprint(saved.deployment.cassandra()).put(Digest.of(Person.member("2")), Erasure.REQUESTED);
            assertThat(backupOf(saved).save(copy)).isEqualTo(new Backup.Saved(1, 8, 4));
            assertThat(backupOf(saved).save(copy).copied()).isZero();
            assertThatThrownBy(() -> backupOf(saved).restore(copy)).hasMessageContaining("already has records");

            saved.restart(Layer.SPEED, Layer.BATCH, Layer.INGEST, Layer.SERVING);
            saved.deployment
                    .settings()
                    .kafka()
                    .topics()
                    .forEach((source, topic) -> sameTopics.put("kafka.topics." + source, topic));
            admin.deleteTopics(Stream.concat(
                                    sameTopics.values().stream().map(String::valueOf),
                                    Stream.of("stock", "shelves", "sales", "SOLD"))
                            .toList())
                    .all()
                    .get();
        }
        try (Pipeline restored = new Pipeline("restored", sameTopics)) {
            assertThatThrownBy(() -> backupOf(restored).save(copy)).hasMessageContaining("another history");
            assertEachDamageIsRefused(folder, () -> backupOf(restored).restore(copy));
            backupOf(restored).restore(copy);
            restored.deployment.batch();
            assertThat(restored.value("events", "e", "rsvps_count"))
                    .as("without the erased member")
                    .isEqualTo(1);
            assertThat(restored.value("hashtags", "rain", "count")).isEqualTo(2);
            assertThat(restored.value("shelves", "top", "total")).isEqualTo(112);

            List<Answer> printed = restored.deployment.sql(
                    ScriptParser.parse(
                            "INSERT INTO stock(_key, n, shelf) VALUES ('a', 3, 'top'); DELETE FROM stock WHERE n = 100; INSERT INTO sales VALUES ('a'); SELECT * FROM stock"));
            assertThat(printed.get(0).rows())
                    .extracting(row -> row.columns().path("n").asInt())
                    .containsExactly(3, 10);
            assertThat(restored.value("shelves", "top", "total")).isEqualTo(13);
            assertThat(restored.value("sold", "a", "N")).isEqualTo(2);
            assertThat(restored.table("shelves").get("top").path("total").asInt())
                    .isEqualTo(13);
            assertThat(restored.deployment.status().path("losses")).isEmpty();
            assertThat(backupOf(restored).save(copy)).isEqualTo(new Backup.Saved(3, 11, 4));
        }
    }

    private static void assertEachDamageIsRefused(Path folder, Runnable restore) throws IOException {
        try (Stream<Path> files = Files.find(
                folder, 2, (file, any) -> file.getFileName().toString().matches("[^.].*\\.(parquet|json)"))) {
            assertThat(files).hasSizeGreaterThan(2).allSatisfy(file -> {
                byte[] whole = Files.readAllBytes(file);
                byte[] changed = whole.clone();
                changed[changed.length / 2] ^= 1;
                Files.write(file, changed);
                assertThatThrownBy(restore::run)
                        .hasMessageContaining("is damaged")
                        .hasMessageEndingWith(file.getFileName() + " has changed");
                Files.delete(file);
                assertThatThrownBy(restore::run)
                        .hasMessageContaining("is damaged")
                        .hasMessageEndingWith("is missing");
                Files.write(file, whole);
            });
        }
    }
}
