package dev.turnout.speed.steps;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Connector;
import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.Shuffles;
import dev.turnout.storage.cassandra.Cassandra;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.state.RocksDBLoader;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/** Has the executors load RocksDB, connect to Cassandra and run a first shuffle, while the driver still compiles its plan. */
public final class WarmUp {
    private WarmUp() {}

    public static void start(SparkSession spark, Settings settings) {
        Connector connector = new Connector(settings.cassandra());
        int partitions = settings.speed().partitions();
        Thread thread = new Thread(
                () -> {
                    try {
                        RDD<Tuple2<Long, byte[]>> pages = JavaSparkContext.fromSparkContext(spark.sparkContext())
                                .parallelize(
                                        IntStream.range(0, partitions)
                                                .mapToObj(partition ->
                                                        new Page(Page.address(partition, 0, 0), new byte[0]).toTuple())
                                                .toList(),
                                        partitions)
                                .rdd();
                        Shuffles.of(pages, partitions).toJavaRDD().foreach(page -> {
                            RocksDBLoader.loadLibrary();
                            try (Cassandra cassandra = connector.open()) {
                                requireNonNull(cassandra.session());
                            }
                        });
                    } catch (Exception e) { // Spark throws checked exceptions without declaring them.
                        LoggerFactory.getLogger(WarmUp.class).debug("The first micro-batch will meet this again", e);
                    }
                },
                "warm-up");
        thread.setDaemon(true);
        thread.start();
    }
}
