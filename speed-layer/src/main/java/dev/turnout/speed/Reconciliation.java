package dev.turnout.speed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.turnout.core.Digest;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scope;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.Generation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Makes each output topic, read to its end, equal to its view, by sending only what differs. Executors do it all. */
final class Reconciliation {
    private Reconciliation() {}

    /** A key's last record in its topic. {@code digest} is null for a tombstone. */
    private record Published(
            long timestamp, long offset, @Nullable String digest) implements Serializable {
        Published later(Published other) {
            return (timestamp != other.timestamp ? timestamp > other.timestamp : offset > other.offset) ? this : other;
        }
    }

    static void run(SparkSession spark, Settings settings, Generation generation, List<RowEncoder> outputs) {
        KafkaSettings kafka = settings.kafka();
        published(spark, kafka, outputs)
                .fullOuterJoin(
                        wanted(spark, new Connector(settings.cassandra()), generation, outputs),
                        settings.speed().partitions())
                .foreachPartition(keys -> {
                    try (OutputWriter writer = new OutputWriter(kafka, List.of())) {
                        keys.forEachRemaining(key -> {
                            Optional<Published> published = key._2()._1();
                            byte[] value = key._2()._2().orNull();
                            if (!Objects.equals(
                                    digest(value),
                                    published.isPresent() ? published.get().digest() : null)) {
                                writer.send(key._1()._1(), key._1()._2().getBytes(ISO_8859_1), value);
                            }
                        });
                    }
                });
    }

    private static JavaPairRDD<Tuple2<String, String>, Published> published(
            SparkSession spark, KafkaSettings kafka, List<RowEncoder> outputs) {
        return spark.read()
                .format("kafka")
                .options(Frames.kafkaOptions(kafka))
                // Compaction leaves gaps in the offsets.
                .option("failOnDataLoss", false)
                .option("subscribe", outputs.stream().map(RowEncoder::topic).collect(joining(",")))
                .load()
                .where("key IS NOT NULL")
                .selectExpr("topic", "key", "unix_millis(timestamp)", "offset", "value")
                .javaRDD()
                .mapToPair(record -> new Tuple2<>(
                        address(record.getString(0), (byte[]) record.get(1)),
                        new Published(record.getLong(2), record.getLong(3), digest((byte[]) record.get(4)))))
                .reduceByKey(Published::later, spark.sparkContext().defaultParallelism());
    }

    private static JavaPairRDD<Tuple2<String, String>, byte[]> wanted(
            SparkSession spark, Connector connector, Generation generation, List<RowEncoder> outputs) {
        List<Tuple2<RowEncoder, Integer>> shards = new ArrayList<>();
        outputs.forEach(output -> IntStream.range(0, ViewReader.shards(Scope.WORLD))
                .forEach(shard -> shards.add(new Tuple2<>(output, shard))));
        return JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(shards)
                .flatMapToPair(shard -> {
                    RowEncoder output = shard._1();
                    return Frames.map(
                            new ViewReader(connector.openUntilTaskEnds(), generation)
                                    .shard(output.view(), Scope.WORLD, shard._2()),
                            row -> new Tuple2<>(address(output.topic(), output.key(row.key())), output.value(row)));
                });
    }

    /** Spark cannot group by an array, so a key's bytes travel as one character each. */
    private static Tuple2<String, String> address(String topic, byte[] key) {
        return new Tuple2<>(topic, new String(key, ISO_8859_1));
    }

    private static @Nullable String digest(byte @Nullable [] value) {
        return value == null ? null : Digest.hex(value);
    }
}
