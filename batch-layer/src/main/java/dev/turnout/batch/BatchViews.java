package dev.turnout.batch;

import dev.turnout.core.entity.Entity;
import dev.turnout.core.entity.Horizon;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Revision;
import dev.turnout.core.flow.Sum;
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

    /** Encoded entities by key. {@code known} are further parts, which hold keywords from an earlier run. */
    static Dataset<Tuple2<String, byte[]>> entities(
            Dataset<Row> records, Dataset<Tuple2<String, byte[]>> known, Flow flow) {
        return Frames.byKey(Frames.parts(Sparks.leavingSlots(records), flow).union(known))
                .mapGroups(
                        (MapGroupsFunction<String, Tuple2<String, byte[]>, Tuple2<String, byte[]>>)
                                (key, parts) -> new Tuple2<>(
                                        key, flow.whole(Frames.values(parts)).toBytes()),
                        Frames.KEYED);
    }

    /** Encoded sums by cell. Within a partition they are sorted, so a scope's rows come together. */
    static Dataset<Tuple2<String, byte[]>> sums(Dataset<Tuple2<String, byte[]>> entities, Flow flow, Horizon horizon) {
        Dataset<Revision> revisions = entities.map(
                (MapFunction<Tuple2<String, byte[]>, Revision>)
                        entity -> flow.contributionOf(Entity.of(entity._2()), horizon),
                Frames.REVISIONS);
        return Frames.byKey(Frames.sums(revisions, flow))
                .mapGroups(
                        (MapGroupsFunction<String, Tuple2<String, byte[]>, Tuple2<String, byte[]>>)
                                (cell, parts) -> new Tuple2<>(
                                        cell, Sum.merge(Frames.values(parts)).toBytes()),
                        Frames.KEYED);
    }
}
