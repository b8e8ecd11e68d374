package dev.turnout.app.local;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.Uuid;

/** A single Kafka node, broker and controller in one, on loopback. */
public final class KafkaServer {
    private KafkaServer() {}

    /**
     * Writes its configuration, and formats its storage the first time.
     *
     * @param overrides further server properties
     */
    public static Jvm prepare(Path directory, Settings.Local local, Map<String, String> overrides, Path log) {
        return prepare(directory, local, overrides, log, Uuid.randomUuid());
    }

    /** The same, for one of several nodes. */
    public static Jvm prepare(
            Path directory, Settings.Local local, Map<String, String> overrides, Path log, Uuid cluster) {
        Properties properties = standard(directory, local);
        properties.putAll(overrides);
        StringWriter text = new StringWriter();
        try {
            properties.store(text, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Kafka reads this file as ISO 8859-1.
        String escaped = text.toString()
                .chars()
                .mapToObj(unit -> unit < 128 ? Character.toString(unit) : "\\u%04x".formatted(unit))
                .collect(joining());
        String file = Jvm.write(directory.resolve("server.properties"), escaped).toString();
        String classPath = Home.classPathOf("kafka");
        if (!Files.exists(directory.resolve("data/meta.properties"))) {
            Jvm format = new Jvm(
                    classPath,
                    List.of(
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "kafka.tools.StorageTool",
                            "format",
                            "--cluster-id=" + cluster,
                            "-c",
                            file),
                    log);
            if (format.start().onExit().join().exitValue() != 0) {
                throw new TurnoutException("Kafka could not format its storage: " + format.lastWords());
            }
        }
        return new Jvm(
                classPath,
                List.of(
                        "-Xmx" + local.kafkaHeap(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        "kafka.Kafka",
                        file),
                log);
    }

    private static Properties standard(Path directory, Settings.Local local) {
        Properties properties = new Properties();
        properties.put("process.roles", "broker,controller");
        properties.put("node.id", "1");
        properties.put("controller.listener.names", "CONTROLLER");
        properties.put("controller.quorum.voters", "1@127.0.0.1:" + local.kafkaControllerPort());
        properties.put(
                "listeners",
                "PLAINTEXT://127.0.0.1:" + local.kafkaPort() + ",CONTROLLER://127.0.0.1:"
                        + local.kafkaControllerPort());
        properties.put("log.dirs", directory.resolve("data").toString());
        properties.put("auto.create.topics.enable", "false");
        properties.put("log.cleaner.dedupe.buffer.size", "16777216");
        properties.put("broker.session.timeout.ms", "4000");
        properties.put("broker.heartbeat.interval.ms", "1000");
        properties.put("offsets.topic.replication.factor", "1");
        properties.put("offsets.topic.num.partitions", "1");
        properties.put("transaction.state.log.replication.factor", "1");
        properties.put("transaction.state.log.min.isr", "1");
        properties.put("transaction.state.log.num.partitions", "1");
        properties.put("metadata.max.idle.interval.ms", "0");
        properties.put("group.initial.rebalance.delay.ms", "0");
        // So that erased records soon leave the disk too.
        properties.put("log.retention.check.interval.ms", "10000");
        properties.put("log.segment.delete.delay.ms", "2000");
        return properties;
    }
}
