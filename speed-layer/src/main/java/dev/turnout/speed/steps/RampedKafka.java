package dev.turnout.speed.steps;

import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.ReadMaxRows;
import org.apache.spark.sql.connector.read.streaming.SupportsAdmissionControl;
import org.apache.spark.sql.kafka010.KafkaSourceProvider;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.JavaConverters;

/**
 * Spark's Kafka source, read by {@link RecordTask}s, which spare each record the way through a row. Its micro-batches grow toward {@code maxOffsetsPerTrigger} and do not start there. So a backlog's
 * first rows show soon, and most of it still goes in large micro-batches, which write a row once however often it changed.
 */
record RampedKafka(Query query) implements SupportsRead {
    /** What the source needs to know of its query, whose topics grow with each addition. */
    interface Query {
        /** Those of Spark's own source, for a plan with so many additions. */
        Map<String, String> options(int additions);

        /** The end of a micro-batch that takes on an addition, if one should follow this point; the point itself, if none may follow yet. */
        Optional<Position> addition(Position from);

        PartitionReaderFactory tasks();

        /** A micro-batch that takes this long is reported as a problem. */
        Duration stallTimeout();
    }

    private static final long FIRST = 50_000;
    private static final int GROWTH = 40;

    /** So much of a run's first micro-batch may go to loading and compiling code, and tells nothing of its pace. */
    private static final long START_MILLIS = 20_000;

    /** A streaming dataset of {@link RecordTask#PAGES}. */
    static Dataset<Row> read(SparkSession spark, Query query) {
        return Dataset.ofRows(
                spark,
                new StreamingRelationV2(
                        Option.empty(),
                        "kafka",
                        new RampedKafka(query),
                        CaseInsensitiveStringMap.empty(),
                        JavaConverters.asScalaBuffer(
                                        List.<Attribute>copyOf(JavaConverters.<AttributeReference>seqAsJavaList(
                                                DataTypeUtils.toAttributes(RecordTask.PAGES))))
                                .toList(),
                        Option.empty(),
                        Option.empty(),
                        Option.empty()));
    }

    /** The most records that may follow a micro-batch of so many, which took so long. At its pace, they end well before a stall. */
    static long limit(long last, long millis, long most, Duration stallTimeout) {
        double atItsPace = last * (2.0 / 3) * stallTimeout.toMillis() / Math.max(1, millis);
        return Math.min(most, Math.max(FIRST, Math.min(GROWTH * last, Math.round(atItsPace))));
    }

    @Override
    public String name() {
        return "KafkaTable";
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 3.5 still requires it.
    public StructType schema() {
        return RecordTask.PAGES;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.MICRO_BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return () -> new Reading(query);
    }

    private record Reading(Query query) implements Scan {
        @Override
        public StructType readSchema() {
            return RecordTask.PAGES;
        }

        @Override
        public MicroBatchStream toMicroBatchStream(String checkpoint) {
            return new Stream(query, checkpoint);
        }
    }

    private static final class Stream implements MicroBatchStream, SupportsAdmissionControl {
        private final Query query;
        private final String checkpoint;
        private MicroBatchStream kafka;
        private int additions;
        private long last;
        private long lastBegan;
        private long allowance = START_MILLIS;

        Stream(Query query, String checkpoint) {
            this.query = query;
            this.checkpoint = checkpoint;
            kafka = open();
        }

        private MicroBatchStream open() {
            CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(query.options(additions));
            return new KafkaSourceProvider()
                    .getTable(options)
                    .newScanBuilder(options)
                    .build()
                    .toMicroBatchStream(checkpoint);
        }

        /** Spark's source, over the topics that are read from a point on. */
        private MicroBatchStream from(Position start) {
            if (start.additions().size() != additions) {
                kafka.stop();
                additions = start.additions().size();
                kafka = open();
            }
            return kafka;
        }

        private Offset inKafka(Position position) {
            return kafka.deserializeOffset(position.offsets().toSparkJson());
        }

        @Override
        public ReadLimit getDefaultReadLimit() {
            return ((SupportsAdmissionControl) kafka).getDefaultReadLimit();
        }

        @Override
        public Offset latestOffset(Offset start, ReadLimit most) {
            Position from = Position.ofSparkJson(start.json());
            return kafka.deserializeOffset(query.addition(from)
                    .orElseGet(() -> after(from, ((ReadMaxRows) most).maxRows()))
                    .toSparkJson());
        }

        private Position after(Position from, long most) {
            long now = System.nanoTime();
            long limit =
                    limit(last, TimeUnit.NANOSECONDS.toMillis(now - lastBegan) - allowance, most, query.stallTimeout());
            allowance = last == 0 ? allowance : 0;
            lastBegan = now;
            Offset latest =
                    ((SupportsAdmissionControl) from(from)).latestOffset(inKafka(from), ReadLimit.maxRows(limit));
            Offsets end = latest == null ? from.offsets() : Offsets.ofSparkJson(latest.json());
            last = from.offsets().behind(end);
            return new Position(end, from.additions());
        }

        @Override
        public Offset latestOffset() {
            return kafka.latestOffset();
        }

        @Override
        public InputPartition[] planInputPartitions(Offset start, Offset end) {
            Position from = Position.ofSparkJson(start.json());
            Position to = Position.ofSparkJson(end.json());
            return from.additions().equals(to.additions())
                    ? from(from).planInputPartitions(inKafka(from), inKafka(to))
                    : new InputPartition[0];
        }

        @Override
        public PartitionReaderFactory createReaderFactory() {
            return query.tasks();
        }

        @Override
        public Offset initialOffset() {
            return kafka.initialOffset();
        }

        @Override
        public Offset deserializeOffset(String json) {
            return kafka.deserializeOffset(json);
        }

        @Override
        public void commit(Offset end) {
            kafka.commit(end);
        }

        @Override
        public void stop() {
            kafka.stop();
        }
    }
}
