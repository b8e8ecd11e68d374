package dev.turnout.speed;

import dev.turnout.storage.kafka.Offsets;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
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

/**
 * Spark's Kafka source, whose micro-batches grow toward {@code maxOffsetsPerTrigger} and do not start there. So a backlog's
 * first rows show soon, and most of it still goes in large micro-batches, which write a row once however often it changed.
 */
public final class RampedKafka implements TableProvider {
    private static final long FIRST = 50_000;
    private static final int GROWTH = 4;

    @Override
    @SuppressWarnings("deprecation") // Spark 3.5 still requires it.
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        return new KafkaSourceProvider().getTable(options).schema();
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
        return new Topics((SupportsRead) new KafkaSourceProvider().getTable(schema, partitioning, options));
    }

    /** The most records that may follow a micro-batch of so many. */
    static long limit(long last, long most) {
        return Math.min(most, Math.max(FIRST, GROWTH * last));
    }

    private record Topics(SupportsRead kafka) implements SupportsRead {
        @Override
        public String name() {
            return kafka.name();
        }

        @Override
        @SuppressWarnings("deprecation") // Spark 3.5 still requires it.
        public StructType schema() {
            return kafka.schema();
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.MICRO_BATCH_READ);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
            return () -> new Reading(kafka.newScanBuilder(options).build());
        }
    }

    private record Reading(Scan kafka) implements Scan {
        @Override
        public StructType readSchema() {
            return kafka.readSchema();
        }

        @Override
        public MicroBatchStream toMicroBatchStream(String checkpoint) {
            return new Stream(kafka.toMicroBatchStream(checkpoint));
        }
    }

    private static final class Stream implements MicroBatchStream, SupportsAdmissionControl {
        private final MicroBatchStream kafka;
        private long last;

        Stream(MicroBatchStream kafka) {
            this.kafka = kafka;
        }

        @Override
        public ReadLimit getDefaultReadLimit() {
            return ((SupportsAdmissionControl) kafka).getDefaultReadLimit();
        }

        @Override
        public @Nullable Offset latestOffset(Offset start, ReadLimit most) {
            Offset end = ((SupportsAdmissionControl) kafka)
                    .latestOffset(start, ReadLimit.maxRows(limit(last, ((ReadMaxRows) most).maxRows())));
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
            return kafka.createReaderFactory();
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
