package dev.turnout.speed;

import static java.util.Objects.requireNonNull;

import dev.turnout.api.Arrival;
import dev.turnout.core.Digest;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.record.LatestValue;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.engine.Frames;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.Offsets;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterators;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Makes each output topic, read to its end, equal to its view, by sending only what differs. A key whose latest record
 * another program wrote is left alone. Executors do it all.
 */
final class Reconciliation {
    private static final String ABSENT = "";
    private static final String FOREIGN = "foreign";

    /** A compacted topic's record from a release that wrote no header. It is written again, so that it bears one. */
    private static final String UNMARKED = "unmarked";

    /** A row's record, and the text that it is sorted by: its lane, a space, and its order within that. */
    private record Wanted(Letter letter, String order) implements Serializable {}

    private final SparkSession spark;
    private final OutputRight right;
    private final Map<String, Destination> byTopic;
    private final int lanes;
    private final JavaPairRDD<Address, Wanted> differences;

    /** Nothing is read before {@link #compare} or {@link #send}. */
    Reconciliation(SparkSession spark, Settings settings, OutputRight right, List<Destination> outputs) {
        this.spark = spark;
        this.right = right;
        Map<String, Destination> topics =
                outputs.stream().collect(Collectors.toMap(Destination::topic, output -> output));
        byTopic = topics;
        lanes = settings.speed().partitions();
        // A crash leaves an aborted transaction, which some consumers see and others do not. Both must end up right.
        differences = digests("read_committed", "earliest")
                .cogroup(digests("read_uncommitted", "earliest"), wanted(spark, right, outputs), lanes)
                .flatMapToPair(key -> difference(
                                requireNonNull(topics.get(key._1().topic())),
                                key._1(),
                                List.of(
                                        first(key._2()._1()).orElse(ABSENT),
                                        first(key._2()._2()).orElse(ABSENT)),
                                first(key._2()._3()).orElse(null))
                        .map(wanted -> new Tuple2<>(key._1(), wanted))
                        .stream()
                        .iterator());
    }

    /** Finds what differs, while micro-batches may be writing the topics. Returns whether anything does. */
    boolean compare() {
        return differences.persist(StorageLevel.DISK_ONLY()).count() > 0;
    }

    /**
     * After {@link #compare}: sends what differed, but not for the keys that micro-batches have written since. Those are right.
     *
     * @param point where the topics ended, between two micro-batches, before they were compared
     */
    Map<String, String> sendUnlessWrittenSince(Offsets point, long microBatch) {
        return send(
                differences.subtractByKey(digests("read_committed", point.toSparkJson())),
                right.at(microBatch),
                byTopic,
                lanes);
    }

    /** Compares and sends, with no micro-batch under way. Gives the cause for each topic that did not take its rows. */
    Map<String, String> send() {
        return send(differences, right, byTopic, lanes);
    }

    private static Map<String, String> send(
            JavaPairRDD<Address, Wanted> differences, OutputRight right, Map<String, Destination> byTopic, int lanes) {
        List<Tuple2<String, String>> failures = differences
                .mapToPair(key -> new Tuple2<>(key._2().order, key._2().letter))
                .repartitionAndSortWithinPartitions(new ByLane(lanes))
                .mapPartitions(letters -> {
                    try (Cassandra cassandra = right.connector().open()) {
                        new ViewReader(cassandra, right.generation()).requireSealed();
                    }
                    OutputWriter writer = new OutputWriter(right, TaskContext.getPartitionId());
                    letters.forEachRemaining(letter -> writer.send(
                            requireNonNull(byTopic.get(letter._2().address().topic()))
                                    .record(letter._2())));
                    return Frames.map(
                            writer.finish().entrySet().iterator(),
                            failure -> new Tuple2<>(failure.getKey(), failure.getValue()));
                })
                .collect();
        return failures.stream().collect(Collectors.toMap(Tuple2::_1, Tuple2::_2, (one, other) -> one));
    }

    private static Optional<Wanted> difference(
            Destination output, Address address, List<String> seen, @Nullable Wanted row) {
        Wanted wanted = row != null ? row : new Wanted(new Letter(address, null, null), address.hashCode() + " ");
        Long rowTime = wanted.letter.rowTime();
        boolean expired = rowTime != null
                && rowTime < output.oldest()
                && seen.get(0).equals(ABSENT)
                && output.from().equals(Offsets.START);
        return expired || seen.get(0).equals(FOREIGN) || seen.stream().allMatch(digest(wanted.letter.value())::equals)
                ? Optional.empty()
                : Optional.of(wanted);
    }

    private static <T> Optional<T> first(Iterable<T> values) {
        return StreamSupport.stream(values.spliterator(), false).findFirst();
    }

    /** The digest of each key's latest value. */
    private JavaPairRDD<Address, String> digests(String isolation, String from) {
        Map<String, Destination> outputs = byTopic;
        return spark.read()
                .format("kafka")
                .options(Frames.kafkaOptions(right.kafka()))
                .option("startingOffsets", from)
                .option("kafka.isolation.level", isolation)
                // Compaction leaves gaps in the offsets.
                .option("failOnDataLoss", false)
                .option("subscribe", String.join(",", outputs.keySet()))
                .option("includeHeaders", true)
                .load()
                .select(
                        functions.col("topic"),
                        functions.col("key"),
                        functions.expr("unix_millis(timestamp)"),
                        functions.col("partition"),
                        functions.col("offset"),
                        functions.col("value"),
                        Frames.header(Headers.ROW).as("identity"),
                        Frames.header(Headers.WRITER))
                .where("key IS NOT NULL OR identity IS NOT NULL")
                .javaRDD()
                .filter(record -> record.getLong(4)
                        >= requireNonNull(outputs.get(record.getString(0)))
                                .from()
                                .at(new TopicPartition(record.getString(0), record.getInt(3))))
                .mapToPair(record -> new Tuple2<>(
                        Address.of(record.getString(0), (byte[]) record.get(1), record.getString(6)),
                        LatestValue.of(
                                0,
                                new Arrival(record.getLong(2), record.getInt(3), record.getLong(4)),
                                digest(requireNonNull(outputs.get(record.getString(0))), record))))
                .reduceByKey(LatestValue::merge, lanes)
                .mapValues(LatestValue::get);
    }

    private static String digest(Destination output, Row record) {
        byte[] value = (byte[]) record.get(5);
        if (!output.title()
                .covers(
                        output.encoder(),
                        record.getInt(3),
                        record.getLong(4),
                        record.getString(7),
                        record.getString(6),
                        value)) {
            return FOREIGN;
        }
        return value != null && record.isNullAt(7) && output.encoder().isCompacted() ? UNMARKED : digest(value);
    }

    private static String digest(byte @Nullable [] value) {
        return value == null ? ABSENT : Digest.hex(value);
    }

    private static JavaPairRDD<Address, Wanted> wanted(
            SparkSession spark, OutputRight right, List<Destination> outputs) {
        List<Tuple2<RowEncoder, Integer>> shards = new ArrayList<>();
        outputs.forEach(output -> IntStream.range(0, ViewReader.shards(Scopes.WORLD))
                .forEach(shard -> shards.add(new Tuple2<>(output.encoder(), shard))));
        return JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(shards)
                .flatMapToPair(shard -> {
                    RowEncoder output = shard._1();
                    Iterator<ViewRow> rows = new ViewReader(right.connector().openUntilTaskEnds(), right.generation())
                            .shard(output.view(), Scopes.WORLD, shard._2());
                    return Frames.map(
                            StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, 0), false)
                                    .filter(row -> output.writes(row.key()))
                                    .iterator(),
                            row -> {
                                Letter letter = Letter.of(output, RowChange.to(row));
                                RowEncoder.Place place = output.place(row.key());
                                return new Tuple2<>(
                                        letter.address(),
                                        new Wanted(
                                                letter,
                                                place == null
                                                        ? letter.address().hashCode() + " "
                                                        : (output.topic().hashCode() + place.partition()) + " "
                                                                + place.order()));
                            });
                });
    }

    /** The rows of one source partition share a lane, so that one producer writes them, in order. */
    private static final class ByLane extends Partitioner {
        private static final long serialVersionUID = 1;

        private final int lanes;

        ByLane(int lanes) {
            this.lanes = lanes;
        }

        @Override
        public int numPartitions() {
            return lanes;
        }

        @Override
        public int getPartition(Object order) {
            String text = (String) order;
            return Math.floorMod(Integer.parseInt(text, 0, text.indexOf(' '), 10), lanes);
        }
    }
}
