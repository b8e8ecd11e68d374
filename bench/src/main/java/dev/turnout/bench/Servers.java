package dev.turnout.bench;

import com.typesafe.config.ConfigFactory;
import dev.turnout.app.local.CassandraServer;
import dev.turnout.app.local.KafkaServer;
import dev.turnout.app.local.Ports;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A real Kafka and a real Cassandra on unused loopback ports. */
public final class Servers implements AutoCloseable {
    private final Settings.Local local;
    private final Child kafka;
    private final Child cassandra;

    public Servers(Path directory) {
        this(directory, local -> Map.of("log.cleaner.backoff.ms", "1000"), Map.of());
    }

    public Servers(
            Path directory,
            Function<Settings.Local, Map<String, String>> kafkaOverrides,
            Map<String, Object> cassandraOverrides) {
        local = Settings.of(
                        ConfigFactory.parseMap(Ports.unused()).withFallback(SettingsLoader.load(List.of(), Map.of())))
                .local();
        cassandra = new Child(CassandraServer.prepare(
                directory.resolve("cassandra"), local, cassandraOverrides, directory.resolve("cassandra.log"))::start);
        kafka = new Child(KafkaServer.prepare(
                directory.resolve("kafka"), local, kafkaOverrides.apply(local), directory.resolve("kafka.log"))::start);
        awaitListening();
    }

    public void awaitListening() {
        if (!Waiting.until(Duration.ofMinutes(4), () -> listens(local.kafkaPort()) && listens(local.cassandraPort()))) {
            throw new IllegalStateException("the servers did not start");
        }
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    public Child kafka() {
        return kafka;
    }

    public Child cassandra() {
        return cassandra;
    }

    /** The settings that point at them. */
    public Map<String, Object> addresses() {
        return Map.of(
                "kafka.bootstrap-servers",
                "127.0.0.1:" + local.kafkaPort(),
                "cassandra.contact-points",
                "127.0.0.1:" + local.cassandraPort());
    }

    @Override
    public void close() {
        kafka.close();
        cassandra.close();
    }
}
