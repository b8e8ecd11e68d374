package dev.turnout.speed;

import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Revision;
import dev.turnout.core.flow.StateSteps;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.engine.RowWriter;
import dev.turnout.engine.Snapshot;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.Offsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.api.java.function.FlatMapGroupsWithStateFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.KeyValueGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import scala.Tuple2;

/** The streaming plan: Kafka from the cut, through the stateful {@link Steps}, to {@link ScopeUpdate}s. */
final class StreamingViews {
    private StreamingViews() {}

    private interface Step<R> extends FlatMapGroupsWithStateFunction<String, Tuple2<String, byte[]>, byte[], R> {}

    static Dataset<byte[]> of(
            SparkSession spark,
            SpeedLayer.Context context,
            Generation generation,
            Snapshot snapshot,
            Snapshot.Manifest manifest,
            Flow flow,
            List<RowEncoder> encoders,
            Offsets start) {
        Settings settings = context.settings();
        Steps steps = new Steps(
                new StateSteps(
                        flow,
                        manifest.horizon(),
                        snapshot.cold(Snapshot.Content.ENTITIES, manifest),
                        snapshot.cold(Snapshot.Content.SUMS, manifest)),
                new TopicRows(encoders.stream()
                        .collect(Collectors.toMap(RowEncoder::view, encoder -> encoder, (one, other) -> one))),
                generation,
                new Connector(settings.cassandra()));
        Function<Snapshot.Content, Dataset<Tuple2<String, byte[]>>> initial =
                content -> manifest.empty() ? Frames.empty(spark) : snapshot.read(content);

        Dataset<Row> kafka = spark.readStream()
                .format(RampedKafka.class.getName())
                .options(Frames.kafkaOptions(settings.kafka()))
                .option("subscribe", String.join(",", generation.topics()))
                .option("startingOffsets", start.toSparkJson())
                .option(
                        "includeHeaders",
                        encoders.stream().map(RowEncoder::topic).anyMatch(generation.topics()::contains))
                .option("maxOffsetsPerTrigger", settings.speed().maxRecords())
                .load();
        var parts = Frames.parts(Frames.records(kafka, generation.cut()), flow, steps.toward(0));
        var revisions = stateful(
                parts,
                initial.apply(Snapshot.Content.ENTITIES),
                Frames.REVISIONS,
                (key, values, state) -> steps.revise(0, key, Frames.values(values), state));
        for (int each = 1; each <= flow.plan().levels(); each++) {
            int level = each;
            Step<Revision> step = (key, values, state) -> steps.revise(level, key, Frames.values(values), state);
            // Operators start without state: all of theirs is in the cold store.
            revisions = Frames.byKey(Frames.sums(revisions, flow, steps.toward(level)))
                    .flatMapGroupsWithState(
                            step,
                            OutputMode.Append(),
                            Encoders.BINARY(),
                            Frames.REVISIONS,
                            GroupStateTimeout.NoTimeout());
        }
        var rows = stateful(
                Frames.sums(revisions, flow, steps.toward(flow.plan().levels() + 1)),
                initial.apply(Snapshot.Content.SUMS),
                Frames.ROWS,
                (key, values, state) -> steps.row(key, Frames.values(values), state));
        return stateful(
                rows.mapPartitions(
                        (MapPartitionsFunction<RowWriter.Changed, Tuple2<String, byte[]>>) steps::write, Frames.KEYED),
                initial.apply(Snapshot.Content.LEADERS),
                Encoders.BINARY(),
                (key, values, state) -> steps.scope(key, Frames.values(values), state));
    }

    /** Spark allows several of these in a row only in Append mode. */
    private static <R> Dataset<R> stateful(
            Dataset<Tuple2<String, byte[]>> input,
            Dataset<Tuple2<String, byte[]>> initial,
            Encoder<R> output,
            Step<R> step) {
        KeyValueGroupedDataset<String, byte[]> initialState = Frames.byKey(initial)
                .mapValues((MapFunction<Tuple2<String, byte[]>, byte[]>) keyed -> keyed._2(), Encoders.BINARY());
        return Frames.byKey(input)
                .flatMapGroupsWithState(
                        step,
                        OutputMode.Append(),
                        Encoders.BINARY(),
                        output,
                        GroupStateTimeout.NoTimeout(),
                        initialState);
    }
}
