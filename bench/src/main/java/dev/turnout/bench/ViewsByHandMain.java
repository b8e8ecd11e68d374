package dev.turnout.bench;

import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.cassandra.Cassandra;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.FlatMapGroupsWithStateFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StreamingQueryException;
import scala.Tuple2;

/**
 * The count of {@link ViewsBench} and its deep view, as two streaming queries that never wait for each other. They share no point of the
 * log, and the deep one keeps its sums but writes no row.
 */
public final class ViewsByHandMain {
    private static final Encoder<Tuple2<Long, Long>> PAIRS = Encoders.tuple(Encoders.LONG(), Encoders.LONG());

    private ViewsByHandMain() {}

    /** Its arguments are a Turnout config file, a topic, and how many levels the deep view has, or 0 for no such view. */
    public static void main(String[] arguments) throws TimeoutException, StreamingQueryException {
        Settings settings = Settings.of(SettingsLoader.load(List.of(Path.of(arguments[0])), Map.of()));
        String topic = arguments[1];
        SparkSession spark = Sparks.session(settings);
        Dataset<Row> messages = spark.readStream()
                .format("kafka")
                .options(Frames.kafkaOptions(settings.kafka()))
                .option("subscribe", topic)
                .option("startingOffsets", "earliest")
                .load()
                .selectExpr("from_json(string(value), 'k LONG, n LONG') AS message")
                .selectExpr("message.k AS _1", "message.n AS _2");
        spark.conf()
                .set(
                        "spark.sql.streaming.checkpointLocation",
                        settings.storage().checkpoints());
        count(messages, new Connector(settings.cassandra()).open(), topic);
        sum(messages.as(PAIRS), Integer.parseInt(arguments[2]));
        spark.streams().awaitAnyTermination();
    }

    private static void count(Dataset<Row> messages, Cassandra cassandra, String topic) throws TimeoutException {
        messages.sparkSession().sparkContext().setLocalProperty("spark.scheduler.pool", Sparks.SPEED_POOL);
        messages.groupBy()
                .count()
                .writeStream()
                .outputMode(OutputMode.Update())
                .foreachBatch((VoidFunction2<Dataset<Row>, Long>) (rows, microBatch) -> rows.collectAsList()
                        .forEach(row -> cassandra.execute(
                                "INSERT INTO turnout.top_" + topic + "_all (scope, n) VALUES ('world', ?)",
                                row.getLong(0))))
                .start();
    }

    /** Each level passes on what it has added. */
    private static void sum(Dataset<Tuple2<Long, Long>> messages, int levels) throws TimeoutException {
        FlatMapGroupsWithStateFunction<Long, Tuple2<Long, Long>, Long, Tuple2<Long, Long>> add =
                (key, changes, sum) -> {
                    long added = 0;
                    while (changes.hasNext()) {
                        added += changes.next()._2();
                    }
                    sum.update(added + (sum.exists() ? sum.get() : 0));
                    return List.of(new Tuple2<>(key, added)).iterator();
                };
        Dataset<Tuple2<Long, Long>> changes = messages;
        for (int level = 1; level <= levels; level++) {
            int keys = ViewsBench.keysAt(level);
            changes = changes.groupByKey(
                            (MapFunction<Tuple2<Long, Long>, Long>) change -> change._1() % keys, Encoders.LONG())
                    .flatMapGroupsWithState(
                            add, OutputMode.Append(), Encoders.LONG(), PAIRS, GroupStateTimeout.NoTimeout());
        }
        if (levels > 0) {
            changes.sparkSession().sparkContext().setLocalProperty("spark.scheduler.pool", "default");
            changes.writeStream().format("noop").start();
        }
    }
}
