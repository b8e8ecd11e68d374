package dev.turnout.speed;

import dev.turnout.core.flow.ListChange;
import dev.turnout.core.view.ViewShape;
import dev.turnout.engine.Connector;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.handover.Generation;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Writes one partition of a micro-batch's lists and output topics, on an executor.
 *
 * @param failures told of each output topic that did not take its rows, and why
 * @param publishingFrom the first micro-batch that this process wrote to the public tables; beyond the present
 *     one while the generation is not being served
 */
record MicroBatchWriter(
        Connector connector,
        Generation generation,
        OutputRight right,
        List<Destination> outputs,
        CollectionAccumulator<Map<String, String>> failures,
        long microBatch,
        long publishingFrom)
        implements ForeachPartitionFunction<byte[]> {
    @Override
    public void call(Iterator<byte[]> updates) {
        Map<String, ViewShape> publicViews =
                generation.publicViews().stream().collect(Collectors.toMap(ViewShape::name, shape -> shape));
        OutputWriter topics = new OutputWriter(right, TaskContext.getPartitionId());
        try (Cassandra cassandra = connector.open();
                Writes writes = new Writes(cassandra)) {
            ViewWriter writer = ViewWriter.realtime(cassandra, writes, generation, microBatch);
            while (updates.hasNext()) {
                ScopeUpdate update = ScopeUpdate.of(updates.next());

                for (Destination output : outputs) {
                    if (output.encoder().view().equals(update.view())) {
                        topics.send(output, update.rows());
                    }
                }
                ListChange list = update.list();
                if (list == null) {
                    continue;
                }
                writer.list(update.view(), update.scope(), list.value());
                ViewShape view = publicViews.get(update.view());
                if (view != null && microBatch >= publishingFrom) {
                    // Only a list that we published ourselves is known to be in the table.
                    BitSet ranks = list.since() >= publishingFrom ? list.ranks() : null;
                    new RankTable(cassandra, view)
                            .write(writes, update.scope(), ranks, list.rows(), generation.timestampOf(microBatch));
                }
            }
        }
        failures.add(topics.finish());
    }
}
