package dev.turnout.engine;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Header;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.KafkaClients;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.KeyValueGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/** The flow's values as datasets. Rows hold a text key and compact bytes, so no shuffle sees a bean or raw JSON. */
public final class Frames {
    public static final Encoder<Tuple2<String, byte[]>> KEYED = Encoders.tuple(Encoders.STRING(), Encoders.BINARY());

    /** Spark hands these from one function to the next within a task, so this encoder never runs. */
    public static final Encoder<RowWriter.Changed> ROWS = Encoders.javaSerialization(RowWriter.Changed.class);

    /** The columns of the master dataset, which are those of an {@link Envelope}. */
    public static final StructType RECORDS = StructType.fromDDL(
            "source STRING, topic STRING, epoch INT, partition INT, offset LONG, timestamp LONG, key BINARY, value BINARY, "
                    + "headers ARRAY<STRUCT<key: STRING, value: BINARY>>");

    private Frames() {}

    /** Options for Spark's Kafka source. Aborted transactions are never read, and missing records fail the read. */
    public static Map<String, String> kafkaOptions(KafkaSettings kafka) {
        Map<String, String> options = new HashMap<>(Map.of(
                "kafka.isolation.level",
                "read_committed",
                "kafka.allow.auto.create.topics",
                "false",
                "kafka.max.poll.records",
                "1000",
                "kafka.max.partition.fetch.bytes",
                Integer.toString(4 << 20),
                "kafka.fetch.max.wait.ms",
                "10",
                "kafka.default.api.timeout.ms",
                "10000",
                "kafka.request.timeout.ms",
                "10000",
                "kafkaConsumer.pollTimeoutMs",
                "20000",
                "fetchOffset.numRetries",
                "1",
                "failOnDataLoss",
                "true"));
        KafkaClients.properties(kafka).forEach((name, value) -> options.put("kafka." + name, value.toString()));
        return options;
    }

    /** The text of a header, in rows of Spark's Kafka source that were read with {@code includeHeaders}. */
    public static Column header(String name) {
        return functions.expr("string(get(filter(headers, header -> header.key = '" + name + "'), 0).value)");
    }

    /** Rows of Spark's Kafka source with their headers, as {@link #RECORDS}. Those that are only copies are left out. */
    public static Dataset<Row> records(Dataset<Row> kafka, Cut cut) {
        Column source = functions.lit("");
        Column epoch = functions.lit(0);
        for (var topic : cut.topics().entrySet()) {
            Column matches = functions.col("topic").equalTo(topic.getKey());
            source = functions.when(matches, topic.getValue().source()).otherwise(source);
            epoch = functions.when(matches, topic.getValue().epoch()).otherwise(epoch);
        }
        return kafka.where(header(Headers.COPY).isNull())
                .select(
                        source.as("source"),
                        functions.col("topic"),
                        epoch.as("epoch"),
                        functions.col("partition"),
                        functions.col("offset"),
                        functions.unix_millis(functions.col("timestamp")).as("timestamp"),
                        functions.col("key"),
                        functions.col("value"),
                        functions
                                .expr("filter(headers, header -> NOT startswith(header.key, '" + Header.OWN + "'))")
                                .as("headers"));
    }

    public static Dataset<Tuple2<String, byte[]>> parts(Dataset<Row> records, Flow flow) {
        return records.mapPartitions(
                (MapPartitionsFunction<Row, Tuple2<String, byte[]>>)
                        rows -> tuples(flow.parts(map(rows, Frames::envelope))),
                KEYED);
    }

    public static KeyValueGroupedDataset<String, Tuple2<String, byte[]>> byKey(Dataset<Tuple2<String, byte[]>> keyed) {
        return keyed.groupBy("_1").as(Encoders.STRING(), KEYED);
    }

    public static Dataset<Tuple2<String, byte[]>> empty(SparkSession spark) {
        return spark.emptyDataset(KEYED);
    }

    public static Dataset<Tuple2<String, byte[]>> of(SparkSession spark, List<Keyed> values) {
        return spark.createDataset(
                values.stream()
                        .map(value -> new Tuple2<>(value.key(), value.value()))
                        .toList(),
                KEYED);
    }

    public static Iterator<byte[]> values(Iterator<Tuple2<String, byte[]>> keyed) {
        return map(keyed, Tuple2::_2);
    }

    public static Envelope envelope(Row row) {
        return new Envelope(
                row.getString(0),
                row.getString(1),
                row.getInt(2),
                row.getInt(3),
                row.getLong(4),
                row.getLong(5),
                (byte[]) row.get(6),
                (byte[]) row.get(7),
                row.isNullAt(8) || row.getSeq(8).isEmpty()
                        ? List.of()
                        : row.<Row>getList(8).stream()
                                .map(header -> new Header(header.getString(0), (byte[]) header.get(1)))
                                .toList());
    }

    private static Iterator<Tuple2<String, byte[]>> tuples(Iterator<Keyed> keyed) {
        return map(keyed, value -> new Tuple2<>(value.key(), value.value()));
    }

    public static <T, R> Iterator<R> map(Iterator<T> items, Function<T, R> function) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return items.hasNext();
            }

            @Override
            public R next() {
                return function.apply(items.next());
            }
        };
    }
}
