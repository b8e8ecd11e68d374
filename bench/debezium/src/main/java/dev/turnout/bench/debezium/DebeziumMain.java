package dev.turnout.bench.debezium;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends a PostgreSQL database's changes to Kafka, as Kafka Connect would. Takes Kafka's address, then settings as NAME=VALUE. */
public final class DebeziumMain {
    private DebeziumMain() {}

    public static void main(String[] arguments) throws IOException {
        Properties settings = new Properties();
        for (int i = 1; i < arguments.length; i++) {
            String[] setting = arguments[i].split("=", 2);
            settings.setProperty(setting[0], setting[1]);
        }
        try (Producer<String, String> kafka = new KafkaProducer<>(
                        Map.of("bootstrap.servers", arguments[0]), new StringSerializer(), new StringSerializer());
                DebeziumEngine<ChangeEvent<String, String>> engine = DebeziumEngine.create(Json.class)
                        .using(settings)
                        .notifying(change -> kafka.send(
                                new ProducerRecord<>(change.destination(), change.key(), change.value()),
                                (sent, failure) -> {
                                    if (failure != null) {
                                        Runtime.getRuntime().halt(1);
                                    }
                                }))
                        .build()) {
            engine.run();
        }
    }
}
