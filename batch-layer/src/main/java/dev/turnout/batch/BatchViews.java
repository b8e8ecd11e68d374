package dev.turnout.batch;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Revision;
import dev.turnout.core.plan.Horizon;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/** The flow as batch datasets: from records to whole entities, and from those to whole sums. */
final class BatchViews {
    private BatchViews() {}

    /** Encoded entities by key, and the sums of the facts that have no entity. {@code memos} are from an earlier run. */
    static Dataset<Tuple2<String, byte[]>> entities(
            Dataset<Row> records, Dataset<Tuple2<String, byte[]>> memos, Flow flow) {
        var parts = Frames.parts(Sparks.leavingSlots(records), flow).union(memos);
        return whole(
                flow.seeds().isEmpty() ? parts : parts.union(Frames.of(records.sparkSession(), flow.seeds())), flow);
    }

    /** The same, from the result of an earlier run and the records since. */
    static Dataset<Tuple2<String, byte[]>> continued(
            Dataset<Tuple2<String, byte[]>> wholes, Dataset<Row> records, Flow flow) {
        return whole(Frames.parts(Sparks.leavingSlots(records), flow).union(Sparks.leavingSlots(wholes)), flow);
    }

    /** Encoded sums by cell, the operators' too. Within a partition they are sorted, so a scope's rows come together. */
    static Dataset<Tuple2<String, byte[]>> sums(Dataset<Tuple2<String, byte[]>> entities, Flow flow, Horizon horizon) {
        var sums = next(entities, flow, entity -> flow.contributionOf(entity._1(), entity._2(), horizon));
        for (int each = 1; each <= flow.plan().levels(); each++) {
            int level = each;
            sums = next(sums, flow, sum -> flow.operate(level, sum._1(), sum._2()));
        }
        return sums;
    }

    private static Dataset<Tuple2<String, byte[]>> next(
            Dataset<Tuple2<String, byte[]>> wholes, Flow flow, MapFunction<Tuple2<String, byte[]>, Revision> step) {
        return whole(Frames.sums(wholes.map(step, Frames.REVISIONS), flow), flow);
    }

    private static Dataset<Tuple2<String, byte[]>> whole(Dataset<Tuple2<String, byte[]>> parts, Flow flow) {
        return Frames.byKey(parts)
                .mapGroups(
                        (MapGroupsFunction<String, Tuple2<String, byte[]>, Tuple2<String, byte[]>>)
                                (key, its) -> new Tuple2<>(key, flow.whole(key, Frames.values(its))),
                        Frames.KEYED);
    }
}
