package dev.turnout.engine;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.view.Cell;
import dev.turnout.engine.pages.PageWriter;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import scala.Tuple2;

/** Gives the views of an {@link Addition} their past, as pages for the speed layer's steps. */
public final class Backfill {
    private Backfill() {}

    /**
     * New entities and operators start with their state. Rows come as differences, and so are written, ranked and sent to their topics
     * as any others are. A record that cannot be read merges with the reject that it may be already.
     *
     * @param wholes of every record that the micro-batches so far have read of the new views' topics
     * @param flow {@link Flow#forAddition}
     */
    public static JavaRDD<Tuple2<Long, byte[]>> pages(
            Dataset<Tuple2<String, byte[]>> wholes, Flow flow, int partitions) {
        return wholes.javaRDD()
                .filter(whole -> Flow.isEntity(whole._1()))
                .union(sums(wholes, flow))
                .mapPartitions(items -> PageWriter.pages(items, partitions, (pages, item) -> place(pages, item, flow)));
    }

    /** The built views' own, and those of their rejects. */
    public static JavaRDD<Tuple2<String, byte[]>> sums(Dataset<Tuple2<String, byte[]>> wholes, Flow flow) {
        return BatchViews.sums(
                        wholes.filter((FilterFunction<Tuple2<String, byte[]>>) whole -> !flow.isReject(whole._1())),
                        flow,
                        Horizon.NONE)
                .javaRDD()
                .filter(sum -> OwnViews.has(Cell.viewIn(sum._1()))
                        || flow.plan().lastAddition().stored().contains(Cell.viewIn(sum._1())));
    }

    private static void place(PageWriter pages, Keyed item, Flow flow) {
        String key = item.key();
        if (Flow.isEntity(key) ? flow.isReject(key) : !flow.isOperators(key)) {
            pages.add(flow.levelOf(key), item);
        } else if (!Flow.isEntity(key) || flow.plan().lastAddition().sources().contains(flow.ownerOf(key))) {
            pages.addInitial(flow.levelOf(key), item);
        }
    }
}
