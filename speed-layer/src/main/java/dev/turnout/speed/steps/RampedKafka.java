package dev.turnout.speed.steps;

import dev.turnout.storage.kafka.Offsets;
import java.util.List;
import java.util.Map;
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
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/**
 * Spark's Kafka source, read by {@link RecordTask}s, which spare each record the way through a row. Its micro-batches grow toward {@code maxOffsetsPerTrigger} and do not start there. So a backlog's
 * first rows show soon, and most of it still goes in large micro-batches, which write a row once however often it changed.
 */
record RampedKafka(SupportsRead kafka, PartitionReaderFactory tasks) implements SupportsRead {
    private static final long FIRST = 50_000;
    private static final int GROWTH = 16;
    /** Micro-batches stop growing when they take so long. */
    private static final long LONGEST_MILLIS = 30_000;

    /** A streaming dataset of {@link RecordTask#PAGES}, with the options of Spark's own source. */
    static Dataset<Row> read(SparkSession spark, Map<String, String> options, PartitionReaderFactory tasks) {
        CaseInsensitiveStringMap given = new CaseInsensitiveStringMap(options);
        return Dataset.ofRows(
                spark,
                new StreamingRelationV2(
                        Option.empty(),
                        "kafka",
                        new RampedKafka(new KafkaSourceProvider().getTable(given), tasks),
                        given,
                        JavaConverters.asScalaBuffer(
                                        List.<Attribute>copyOf(JavaConverters.<AttributeReference>seqAsJavaList(
                                                DataTypeUtils.toAttributes(RecordTask.PAGES))))
                                .toList(),
                        Option.empty(),
                        Option.empty(),
                        Option.empty()));
    }

    /** The most records that may follow a micro-batch of so many, which took so long. */
    static long limit(long last, long millis, long most) {
        return Math.min(most, Math.max(FIRST, Math.min(GROWTH * last, last * LONGEST_MILLIS / Math.max(1, millis))));
    }

    @Override
    public String name() {
        return kafka.name();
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
        return () -> new Reading(kafka.newScanBuilder(options).build(), tasks);
    }

    private record Reading(Scan kafka, PartitionReaderFactory tasks) implements Scan {
        @Override
        public StructType readSchema() {
            return RecordTask.PAGES;
        }

        @Override
        public MicroBatchStream toMicroBatchStream(String checkpoint) {
            return new Stream(kafka.toMicroBatchStream(checkpoint), tasks);
        }
    }

    private static final class Stream implements MicroBatchStream, SupportsAdmissionControl {
        private final MicroBatchStream kafka;
        private final PartitionReaderFactory tasks;
        private long last;
        private long lastBegan;

        Stream(MicroBatchStream kafka, PartitionReaderFactory tasks) {
            this.kafka = kafka;
            this.tasks = tasks;
        }

        @Override
        public ReadLimit getDefaultReadLimit() {
            return ((SupportsAdmissionControl) kafka).getDefaultReadLimit();
        }

        @Override
        public @Nullable Offset latestOffset(Offset start, ReadLimit most) {
            long now = System.nanoTime();
            long limit = limit(last, TimeUnit.NANOSECONDS.toMillis(now - lastBegan), ((ReadMaxRows) most).maxRows());
            lastBegan = now;
            Offset end = ((SupportsAdmissionControl) kafka).latestOffset(start, ReadLimit.maxRows(limit));
            last = end == null ? 0 : Offsets.ofSparkJson(start.json()).behind(Offsets.ofSparkJson(end.json()));
            return end;
        }

        @Override
        public Offset latestOffset() {
            return kafka.latestOffset();
        }

        @Override
        public InputPartition[] planInputPartitions(Offset start, Offset end) {
            return kafka.planInputPartitions(start, end);
        }

        @Override
        public PartitionReaderFactory createReaderFactory() {
            return tasks;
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
