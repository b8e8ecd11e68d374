package dev.turnout.app.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.BatchLayer;
import dev.turnout.batch.History;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.extension.Jar;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.engine.Broadcasts;
import dev.turnout.engine.Sparks;
import dev.turnout.engine.migration.Migrations;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Query;
import dev.turnout.serving.ServingLayer;
import dev.turnout.serving.StatusReader;
import dev.turnout.sql.AbsentColumns;
import dev.turnout.sql.Host;
import dev.turnout.sql.OneOff;
import dev.turnout.sql.Script;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Costs;
import dev.turnout.storage.control.Ownership;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Runs scripts against a pipeline. It asks the batch layer to have each change to the catalogue served. */
public final class SqlHost implements Host {
    private static final int MOST_SAMPLED_BYTES = 16 << 20;

    private final Settings settings;
    private final ServingLayer serving;
    private final Cassandra cassandra;
    private final Topics topics;
    private final boolean mayRunBatchHere;
    private final Consumer<String> messages;
    private final Consumer<Answer> results;
    private final Plan java;
    private @Nullable Producer<byte[], byte[]> producer;

    public SqlHost(
            Settings settings,
            ServingLayer serving,
            Topics topics,
            boolean mayRunBatchHere,
            Consumer<String> messages,
            Consumer<Answer> results) {
        this.settings = settings;
        this.serving = serving;
        this.topics = topics;
        this.mayRunBatchHere = mayRunBatchHere;
        this.messages = messages;
        this.results = results;
        cassandra = serving.cassandra();
        java = Standard.plan(settings);
    }

    public void run(List<SqlStatement> statements, boolean wait) {
        Migrations.ensure(cassandra);
        long before = catalogue().revision;
        try {
            new Script(settings, this).run(statements);
        } finally {
            if (producer != null) {
                producer.close();
            }
            if (catalogue().revision != before && isBehind()) {
                new BatchRequests(cassandra).requestDefinitions();
            }
        }
        if (wait) {
            catchUp();
            new StatusReader(settings, cassandra, topics)
                    .read()
                    .path("warnings")
                    .forEach(warning -> say("warning: " + warning.asText()));
            serving.notices().forEach(notice -> say("warning: " + notice));
            AbsentColumns.of(settings, this).forEach(this::say);
        }
    }

    private boolean isBehind() {
        Generation served = serving.control().serving();
        return served == null || served.catalogue() < catalogue().revision;
    }

    /** Whether the served rows are of the catalogue as it is, and of all that Kafka holds. */
    public boolean isCaughtUp() {
        return !isBehind()
                && new Visibility(serving, topics)
                        .shows(topics.ends(
                                requireNonNull(serving.control().serving()).topics()));
    }

    public void catchUp() {
        while (isBehind()) {
            Control control = serving.control();
            new BatchJob(settings, cassandra, mayRunBatchHere)
                    .await(
                            control.isBatchRequested()
                                    ? control.tickets().requested()
                                    : new BatchRequests(cassandra).requestDefinitions());
        }
        new Visibility(serving, topics)
                .awaitStreamed(
                        topics.ends(requireNonNull(serving.control().serving()).topics()));
    }

    @Override
    public Catalogue catalogue() {
        return Catalogue.register(cassandra).read();
    }

    @Override
    public void update(Consumer<Catalogue> change) {
        Catalogue.register(cassandra).update(change);
    }

    @Override
    public Plan java() {
        return java;
    }

    @Override
    public boolean hasTopic(String name) {
        return !topics.ids(List.of(name)).isEmpty();
    }

    @Override
    public Map<String, Integer> topics() {
        Map<String, Integer> partitions = new TreeMap<>();
        topics.ends(topics.names()).topics().forEach((topic, ends) -> partitions.put(topic, ends.size()));
        return partitions;
    }

    @Override
    public boolean isOurs(String topic) {
        return !hasTopic(topic)
                || KafkaClients.readWhile(
                        settings.kafka(),
                        topic,
                        Offsets.START,
                        true,
                        record -> Headers.text(record, Headers.SENT) != null
                                || settings.cassandra().keyspace().equals(Headers.text(record, Headers.WRITER)));
    }

    /** A generation that still read or wrote the topic would make it anew. */
    @Override
    public void deleteTopic(String name) {
        catchUp();
        topics.delete(name);
        if (History.holdsDeclaredTopics(settings) && history().forget(name)) {
            new BatchRequests(cassandra).request(false);
        }
    }

    @Override
    public List<Envelope> earliest(String topic, int count) {
        return sample(topic, Offsets.START, count);
    }

    @Override
    public boolean isFree(RowEncoder view) {
        return new Ownership(settings, cassandra, topics).isFree(view);
    }

    @Override
    public void createTopic(String name, Map<String, String> config, int partitions, int replicas) {
        topics.create(List.of(name), config, partitions, replicas);
    }

    @Override
    public void send(List<Outgoing> outgoing) {
        Producer<byte[], byte[]> open = producer == null ? KafkaClients.producer(settings.kafka()) : producer;
        producer = open;
        try {
            for (Future<RecordMetadata> sent : outgoing.stream()
                    .map(message -> record(message, open))
                    .map(open::send)
                    .toList()) {
                sent.get();
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new TurnoutException(
                    "Kafka did not take a row for " + outgoing.get(0).topic() + ": " + TurnoutException.describe(e), e);
        }
    }

    /** A topic that was made anew may lack the partition. Any message in it wins over those of the old one. */
    private static ProducerRecord<byte[], byte[]> record(Outgoing message, Producer<byte[], byte[]> producer) {
        Integer partition = message.partition();
        ProducerRecord<byte[], byte[]> record = partition == null
                        || partition < producer.partitionsFor(message.topic()).size()
                ? KafkaClients.record(message)
                : new ProducerRecord<>(message.topic(), message.key(), message.value());
        record.headers().add(Headers.SENT, new byte[0]);
        return record;
    }

    private boolean isWholeInKafka(String topic) {
        Topics.Extent kafka = topics.extent(List.of(topic));
        Generation served = serving.control().serving();
        Cut.Topic known = served == null ? null : served.cut().topics().get(topic);
        return known == null
                ? !History.holdsDeclaredTopics(settings)
                : known.epoch() == 0
                        && known.id().equals(kafka.ids().get(topic))
                        && Offsets.START.covers(kafka.starts())
                        && !History.hasErasedMessages(settings);
    }

    private History history() {
        SparkSession spark = Sparks.session(settings);
        BatchLayer.requireServedHistory(spark, settings, cassandra);
        return new History(spark, settings);
    }

    @Override
    public void read(String topic, Consumer<Envelope> out) {
        if (!isWholeInKafka(topic)) {
            history().read(topics, topic, out);
            return;
        }
        KafkaClients.readAll(
                settings.kafka(), topic, record -> out.accept(Headers.envelope(Envelope.DECLARED, 0, record)));
    }

    @Override
    public List<Envelope> latest(String topic, int count) {
        Map<TopicPartition, Long> from =
                new HashMap<>(topics.ends(List.of(topic)).byPartition());
        from.replaceAll((partition, end) -> Math.max(0, end - count));
        return from.isEmpty() ? List.of() : sample(topic, Offsets.of(from), Integer.MAX_VALUE);
    }

    private List<Envelope> sample(String topic, Offsets from, int most) {
        List<Envelope> messages = new ArrayList<>();
        long[] bytes = {0};
        KafkaClients.readWhile(settings.kafka(), topic, from, true, record -> {
            messages.add(Headers.envelope(Envelope.DECLARED, 0, record));
            bytes[0] += record.serializedValueSize();
            return bytes[0] < MOST_SAMPLED_BYTES && messages.size() < most;
        });
        return messages;
    }

    @Override
    public Costs costs() {
        return Costs.read(cassandra);
    }

    @Override
    public void say(String message) {
        messages.accept(message);
    }

    @Override
    public void print(List<String> columns, List<ObjectNode> rows) {
        results.accept(new Answer(
                columns,
                rows.stream().map(row -> new ViewRow("", 0, Json.plainly(row))).toList()));
    }

    @Override
    public void printView(String name, int limit) {
        catchUp();
        ServingLayer.Served<Answer> served = serving.query(Query.top(name, Scopes.WORLD, limit));
        results.accept(served.value());
        served.stale(name).ifPresent(notice -> say("warning: " + notice));
    }

    @Override
    public void select(OneOff query) {
        OneOff.Result result = select(query, Integer.MAX_VALUE);
        print(result.columns(), result.rows());
        result.failures().stream().limit(10).forEach(failure -> say("warning: " + failure));
    }

    OneOff.Result select(OneOff query, int mostRows) {
        History history = history();
        SparkSession spark = history.spark();
        Map<String, String> labels = new TreeMap<>(query.readsSources() ? java.topics() : Map.of());
        query.declaredTopics()
                .forEach(topic -> labels.put(topic, java.topics().getOrDefault(topic, Envelope.DECLARED)));
        Flow flow = Standard.flow(
                settings,
                List.of(Broadcasts.jars(spark, Jar.present(settings.extensions())), query.plan()),
                query.selection(),
                history.erased());
        return query.run(spark, history.sums(topics, labels, flow), flow, mostRows);
    }
}
