package dev.turnout.engine;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.plan.Horizon;
import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.PageReader;
import dev.turnout.engine.pages.Shuffles;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/** The flow as batch datasets: from records to whole entities, and from those to whole sums. */
public final class BatchViews {
    private BatchViews() {}

    /** Encoded entities by key, and the sums of the facts that have no entity. {@code memos} are from an earlier run. */
    public static Dataset<Tuple2<String, byte[]>> entities(
            Dataset<Row> records, Dataset<Tuple2<String, byte[]>> memos, Flow flow) {
        var parts = Frames.parts(Sparks.leavingSlots(records), flow).union(memos);
        return whole(
                flow.seeds().isEmpty() ? parts : parts.union(Frames.of(records.sparkSession(), flow.seeds())), flow);
    }

    /** Gives the same as {@link #entities}, from an earlier run's result and the records since. */
    public static Dataset<Tuple2<String, byte[]>> continued(
            Dataset<Tuple2<String, byte[]>> wholes, Dataset<Row> records, Flow flow) {
        return whole(Frames.parts(Sparks.leavingSlots(records), flow).union(Sparks.leavingSlots(wholes)), flow);
    }

    /** Encoded sums by cell, the operators' too. They come in long sorted runs, so a scope's rows come together. */
    public static Dataset<Tuple2<String, byte[]>> sums(
            Dataset<Tuple2<String, byte[]>> entities, Flow flow, Horizon horizon) {
        int partitions = entities.sparkSession().sessionState().conf().numShufflePartitions();
        int last = flow.plan().lastLevel();
        JavaRDD<Tuple2<Long, byte[]>> pages = entities.javaRDD()
                .mapPartitions(wholes -> Frames.map(new SumsTask(flow, partitions, horizon, wholes), Page::toTuple));
        for (int each = 1; each < last; each++) {
            int level = each;
            pages = Shuffles.of(pages.rdd(), partitions)
                    .toJavaRDD()
                    .mapPartitions(input -> Frames.map(new SumsTask(flow, partitions, level, input), Page::toTuple));
        }
        return entities.sparkSession()
                .createDataset(
                        Shuffles.of(pages.rdd(), partitions)
                                .toJavaRDD()
                                .mapPartitions(input -> merged(new PageReader(input, last), flow))
                                .rdd(),
                        Frames.KEYED);
    }

    private static Iterator<Tuple2<String, byte[]>> merged(PageReader input, Flow flow) {
        return new Emitter<>() {
            @Override
            protected boolean advance() {
                PageReader.Group group = input.group();
                if (group != null) {
                    emit(new Tuple2<>(
                            group.key(),
                            group.items().size() == 1
                                    ? group.items().get(0).value()
                                    : flow.whole(group.key(), group.values())));
                }
                return group != null;
            }
        };
    }

    private static Dataset<Tuple2<String, byte[]>> whole(Dataset<Tuple2<String, byte[]>> parts, Flow flow) {
        return Frames.byKey(parts)
                .mapGroups(
                        (MapGroupsFunction<String, Tuple2<String, byte[]>, Tuple2<String, byte[]>>)
                                (key, its) -> new Tuple2<>(key, flow.whole(key, Frames.values(its))),
                        Frames.KEYED);
    }
}
