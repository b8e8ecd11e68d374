package dev.turnout.app.run;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Sparks;
import dev.turnout.feeds.SourceSettings;
import dev.turnout.postgres.PostgresServer;
import dev.turnout.serving.http.Api;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.KafkaClients;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.spark.sql.SparkSession;

/** Tries the settings that only this machine or a library can judge, so that a wrong one is named before anything waits on it. */
public final class Preflight {
    private Preflight() {}

    public static void check(Settings settings, Set<Layer> layers) {
        requireNonNull(SourceSettings.of(settings.sources()));
        if (layers.contains(Layer.SERVING)) {
            Map.of("http.host", Api.address(settings), "postgres.host", PostgresServer.address(settings))
                    .forEach((key, address) -> attempt(key, () -> {
                        try (ServerSocket socket = new ServerSocket(0, 1, address.getAddress())) {
                            return socket.isBound();
                        }
                    }));
        }
        attempt("kafka.client", () -> {
            Map<String, Object> properties = KafkaClients.producerProperties(settings.kafka());
            properties.putAll(Map.of(
                    "key.serializer",
                    ByteArraySerializer.class,
                    "value.serializer",
                    ByteArraySerializer.class,
                    "key.deserializer",
                    ByteArrayDeserializer.class,
                    "value.deserializer",
                    ByteArrayDeserializer.class));
            try {
                return List.of(new ProducerConfig(properties), new ConsumerConfig(properties));
            } catch (org.apache.kafka.common.config.ConfigException e) {
                // Its message quotes the value, which may be a password.
                throw new IllegalArgumentException(
                        String.valueOf(e.getMessage()).replaceFirst("(?s)Invalid value .* for configuration ", ""));
            }
        });
        if (layers.contains(Layer.BATCH) || layers.contains(Layer.SPEED)) {
            attempt("storage.master", () -> Folder.at(settings.storage().master(), Sparks.hadoop(settings)));
            attempt("storage.checkpoints", () -> Folder.at(settings.storage().checkpoints(), Sparks.hadoop(settings)));
        }
        String model = settings.keywords().get().modelPath();
        if (layers.contains(Layer.BATCH) && !model.isEmpty()) {
            attempt("keywords.model.path", () -> Folder.at(model, Sparks.hadoop(settings))
                    .fingerprint());
        }
    }

    /** What a stack of one Cassandra node cannot give. */
    public static void checkLocal(Settings settings) {
        if (settings.cassandra().consistency().matches("TWO|THREE")) {
            throw new TurnoutException("setting cassandra.consistency asks for more nodes than the local stack's one");
        }
    }

    /** Spark reads its own properties as it starts. */
    static SparkSession spark(Settings settings) {
        return attempt("spark.master or spark.properties", () -> Sparks.session(settings));
    }

    private static <T> T attempt(String key, Callable<T> trial) {
        try {
            return trial.call();
        } catch (Exception e) {
            String cause = TurnoutException.describe(e);
            throw new TurnoutException(cause.contains(key) ? cause : "setting " + key + " cannot be used: " + cause, e);
        }
    }
}
