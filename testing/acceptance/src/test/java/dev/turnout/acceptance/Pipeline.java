package dev.turnout.acceptance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.run.Coordinator;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.feeds.BuiltInSorter;
import dev.turnout.ingest.Ingestion;
import dev.turnout.ingest.file.FileFeed;
import dev.turnout.serving.Query;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.KafkaClients;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A Turnout in this JVM, on the shared servers and the shared Spark session, with a keyspace and topics of its own. */
final class Pipeline implements AutoCloseable {
    final Deployment deployment;
    final Sender sender;
    private Coordinator coordinator;

    Pipeline(String name, Map<String, Object> settings, Layer... without) {
        Map<String, Object> all = new HashMap<>(Shared.servers());
        all.putAll(settings);
        deployment = new Deployment(Shared.directory(name), name, all);
        start(without);
        deployment.awaitServed();
        sender = new Sender(deployment.settings().kafka());
    }

    /** Stops all layers, and starts them again from what is stored. */
    void restart(Layer... without) {
        coordinator.close();
        start(without);
    }

    private void start(Layer... without) {
        Set<Layer> layers = EnumSet.allOf(Layer.class);
        layers.removeAll(List.of(without));
        coordinator = new Coordinator(deployment.settings(), layers);
        new Thread(coordinator::await).start();
    }

    void send(List<String> lines) {
        sender.send(lines);
        deployment.awaitServed();
    }

    void ingest(List<String> files) {
        Ingestion.send(
                new FileFeed(files, new BuiltInSorter(Set.of()), 1000),
                deployment.settings().kafka(),
                counts -> {});
        deployment.awaitServed();
    }

    List<ObjectNode> all(String view) {
        return deployment.query(Query.top(view, "world", Query.ALL));
    }

    /** A column of one row; 0 without the row. */
    long value(String view, String key, String column) {
        return deployment.query(new Query(view, "world", key, 1, null, false, false)).stream()
                .mapToLong(row -> row.path(column).asLong())
                .sum();
    }

    List<ConsumerRecord<byte[], byte[]>> topic(String name) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        KafkaClients.readAll(deployment.settings().kafka(), name, records::add);
        return records;
    }

    Map<String, ObjectNode> table(String name) {
        return deployment.table(name);
    }

    @Override
    public void close() {
        coordinator.close();
        sender.close();
        deployment.close();
    }
}
