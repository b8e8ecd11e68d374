package dev.turnout.speed.steps;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.Combiner;
import dev.turnout.core.flow.Flow;
import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.PageWriter;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Headers;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.kafka010.KafkaBatchInputPartition;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;

/** The first task of a micro-batch. It reads a range of one Kafka partition, and gives pages of what the records say. */
final class RecordTask extends Emitter<Page> implements AutoCloseable {
    static final StructType PAGES = StructType.fromDDL("address LONG, bytes BINARY");

    private final KafkaBatchInputPartition range;
    private final Factory query;
    private final Flow flow;
    private final Cut.Topic topic;
    private final PartitionCursor cursor;
    private final Combiner combiner;
    private final PageWriter pages;
    private boolean finished;

    record Factory(
            UUID run,
            Copies<Flow> flows,
            Map<String, Cut.Topic> topics,
            int partitions,
            CollectionAccumulator<TaskReport> reports)
            implements PartitionReaderFactory {
        @Override
        public PartitionReader<InternalRow> createReader(InputPartition range) {
            RecordTask task = new RecordTask((KafkaBatchInputPartition) range, this);
            return new PartitionReader<>() {
                private InternalRow row = InternalRow.empty();

                @Override
                public boolean next() {
                    if (!task.hasNext()) {
                        return false;
                    }
                    Page page = task.next();
                    row = new GenericInternalRow(new Object[] {page.address(), page.bytes()});
                    return true;
                }

                @Override
                public InternalRow get() {
                    return row;
                }

                @Override
                public void close() {
                    task.close();
                }
            };
        }
    }

    private RecordTask(KafkaBatchInputPartition range, Factory query) {
        this.range = range;
        this.query = query;
        flow = query.flows.borrow();
        topic = requireNonNull(query.topics.get(range.offsetRange().topic()));
        combiner = new Combiner(flow);
        pages = new PageWriter(query.partitions, this::emit);
        cursor = PartitionCursor.at(query.run, range);
    }

    @Override
    protected boolean advance() {
        long until = range.offsetRange().untilOffset();
        while (!finished && !combiner.isFull()) {
            ConsumerRecord<byte[], byte[]> record = cursor.next(until);
            finished = record == null;
            if (record != null) {
                read(record);
            }
        }
        combiner.drain().forEachRemaining(item -> pages.add(flow.levelOf(item.key()), item));
        if (finished) {
            pages.flush();
            query.reports.add(new TaskReport(flow.meter().take(), Map.of()));
        }
        return !finished;
    }

    private void read(ConsumerRecord<byte[], byte[]> record) {
        if (record.headers().lastHeader(Headers.COPY) == null) {
            flow.meter().sample();
            combiner.add(Headers.envelope(topic.source(), topic.epoch(), record));
        }
    }

    @Override
    public void close() {
        if (finished) {
            cursor.keep();
        } else {
            cursor.close();
        }
    }
}
