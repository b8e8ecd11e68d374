package dev.turnout.batch;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.People;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.BatchViews;
import dev.turnout.engine.Broadcasts;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Frames;
import dev.turnout.engine.KafkaRange;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import scala.Tuple2;

/** Reads all records up to a point, from the master dataset and beyond it from Kafka. It writes nothing. */
public record History(SparkSession spark, Settings settings) {
    /** @param start where Kafka is read from while nothing has been archived */
    Dataset<Row> before(Cut point, Offsets start) {
        MasterDataset master = new MasterDataset(spark, settings);
        Offsets from = master.isEmpty() ? start : master.marker().cut().offsets();
        return master.recordsBefore(new Cut(point.offsets().atMost(from), point.topics()))
                .union(KafkaRange.read(spark, settings, point, from, point.offsets()));
    }

    public People erased() {
        return Broadcasts.people(spark, new Forgotten(new MasterDataset(spark, settings).folder()).all());
    }

    /**
     * Runs a flow over the given topics, up to the end of Kafka, and gives its whole sums by cell.
     *
     * @param labels the source of each topic
     */
    public Dataset<Tuple2<String, byte[]>> sums(Topics topics, Map<String, String> labels, Flow flow) {
        Dataset<Row> records = toEnd(topics, labels)
                .records
                .where(functions
                        .col("topic")
                        .isin(labels.keySet().toArray())
                        .or(functions
                                .col("source")
                                .isin(labels.values().stream()
                                        .filter(label -> !label.equals(Envelope.DECLARED))
                                        .toArray())));
        return BatchViews.sums(BatchViews.entities(records, Frames.empty(spark), flow), flow, Horizon.NONE);
    }

    /** Every message that a declared topic has ever had, in no order. */
    public void read(Topics topics, String topic, Consumer<Envelope> out) {
        toEnd(topics, Map.of(topic, Envelope.DECLARED))
                .records
                .where(functions.col("topic").equalTo(topic))
                .toLocalIterator()
                .forEachRemaining(row -> out.accept(Frames.envelope(row).under(Envelope.DECLARED)));
    }

    /** The latest message at a position, as {@link Envelope#position} gives it. */
    Optional<Envelope> find(Topics topics, String position) {
        String topic = position.substring(0, position.indexOf('/'));
        return toEnd(topics, Map.of(topic, Envelope.DECLARED))
                .records
                .where(functions
                        .expr("concat(topic, '/', partition, '@', offset)")
                        .equalTo(position))
                .collectAsList()
                .stream()
                .map(Frames::envelope)
                .max(Comparator.comparingInt(Envelope::epoch));
    }

    /** Has the next batch run erase all that has been archived of a topic, and tells whether there is any. */
    public boolean forget(String topic) {
        MasterDataset master = new MasterDataset(spark, settings);
        Cut.Topic archived = master.marker().cut().topics().get(topic);
        if (archived != null) {
            new ErasedMessages(master.folder())
                    .add(IntStream.rangeClosed(0, archived.epoch())
                            .mapToObj(epoch -> ErasedMessages.Position.allOf(topic, epoch))
                            .toList());
        }
        return archived != null;
    }

    /** Whether Kafka may hold messages that have been erased from history. It starts no Spark. */
    public static boolean hasErasedMessages(Settings settings) {
        return !new ErasedMessages(Folder.at(settings.storage().master(), Sparks.hadoop(settings)))
                .all()
                .isEmpty();
    }

    /** Whether any declared topic has been archived. It starts no Spark. */
    public static boolean holdsDeclaredTopics(Settings settings) {
        return Folder.at(settings.storage().master(), Sparks.hadoop(settings))
                .resolve("records/source=" + Envelope.DECLARED)
                .exists();
    }

    record Whole(Cut cut, Dataset<Row> records) {}

    /** All that is archived, and of the given topics, all that Kafka holds beyond it. */
    Whole toEnd(Topics topics, Map<String, String> labels) {
        MasterDataset master = new MasterDataset(spark, settings);
        Cut archived = master.marker().cut();
        Archiver.Range range = Archiver.range(archived, labels, topics.extent(labels.keySet()));
        if (!range.dropped().isEmpty()) {
            throw new TurnoutException(
                    "Kafka dropped records before they were archived: " + String.join("; ", range.dropped()));
        }
        // An append since the marker was read may hold topics that it does not know, which are read from Kafka here.
        Dataset<Row> records = master.recordsBefore(archived)
                .where(functions.col("topic").isin(archived.topics().keySet().toArray()))
                .union(KafkaRange.read(
                        spark,
                        settings,
                        range.to(),
                        range.from(),
                        range.to().offsets().forPartitionsOf(range.from())));
        return new Whole(range.to(), records);
    }
}
