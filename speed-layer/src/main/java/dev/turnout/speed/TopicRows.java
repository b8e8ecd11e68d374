package dev.turnout.speed;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.flow.Keyed;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scopes;
import dev.turnout.engine.Frames;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.util.collection.ExternalSorter;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.math.Ordering;

/**
 * Carries a micro-batch's rows through the scope step to the tasks that write the output topics. The rows of a stream
 * go by the partition that their messages came from, and are put back in that partition's order.
 *
 * @param encoders by view
 */
record TopicRows(Map<String, RowEncoder> encoders) implements Serializable {
    /** No view's name starts with either. What follows only spreads the rows over the tasks. */
    private static final String ANY_ORDER = "\1";

    private static final String IN_ORDER = "\2";

    static boolean isOne(String key) {
        return key.startsWith(ANY_ORDER) || key.startsWith(IN_ORDER);
    }

    List<Keyed> toward(Cell scope, List<RowChange> changes) {
        RowEncoder encoder = encoders.get(scope.view());
        if (encoder == null || !scope.scope().equals(Scopes.WORLD)) {
            return List.of();
        }
        String any = ANY_ORDER + scope.key();
        Map<String, List<RowChange>> lanes = changes.stream().collect(Collectors.groupingBy(change -> {
            RowEncoder.Place place = encoder.place(change.key());
            return place == null ? any : IN_ORDER + scope.view() + " " + place.partition();
        }));
        return lanes.entrySet().stream()
                .map(lane -> new Keyed(
                        lane.getKey(), new ScopeUpdate(scope.view(), Scopes.WORLD, lane.getValue(), null).toBytes()))
                .toList();
    }

    /** The encoded {@link ScopeUpdate}s of one key, as they are to be written. The sorter spills to disk. */
    Iterator<byte[]> arrange(String key, Iterator<byte[]> updates) {
        if (key.startsWith(ANY_ORDER)) {
            return updates;
        }
        String view = key.substring(1, key.lastIndexOf(' '));
        RowEncoder encoder = requireNonNull(encoders.get(view));
        Iterator<Product2<String, byte[]>> rows = JavaConverters.asJavaIterator(JavaConverters.asScalaIterator(updates)
                .flatMap(update -> JavaConverters.asScalaIterator(Frames.map(
                        ScopeUpdate.of(update).rows().iterator(),
                        // Where a row's ROWTIME has changed, its withdrawal must come before its new record.
                        change -> new Tuple2<>(
                                requireNonNull(encoder.place(change.key())).order()
                                        + (change.withdrawn() ? " 0" : " 1"),
                                new ScopeUpdate(view, Scopes.WORLD, List.of(change), null).toBytes())))));
        ExternalSorter<String, byte[], byte[]> sorter = new ExternalSorter<>(
                TaskContext.get(),
                Option.empty(),
                Option.empty(),
                Option.apply(Ordering.String$.MODULE$),
                SparkEnv.get().serializer());
        return Frames.map(
                JavaConverters.asJavaIterator(sorter.insertAllAndUpdateMetrics(JavaConverters.asScalaIterator(rows))),
                Product2::_2);
    }
}
