package dev.turnout.engine;

import dev.turnout.core.settings.Settings;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** Builds the Spark session. */
public final class Sparks {
    public static final String SPEED_POOL = "speed";

    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("spark.app.name", "Turnout"),
            // Batch jobs and micro-batches take turns at free cores.
            Map.entry("spark.scheduler.mode", "FAIR"),
            Map.entry("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension"),
            Map.entry("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog"),
            Map.entry("spark.sql.session.timeZone", "UTC"),
            // A batch run generates more classes than the default of 100, and would compile them all each time.
            Map.entry("spark.sql.codegen.cache.maxEntries", "500"),
            Map.entry("spark.sql.parquet.compression.codec", "zstd"),
            // Else an append to the master dataset sorts all its records by their source. Each open file buffers a
            // block.
            Map.entry("spark.sql.maxConcurrentOutputFileWriters", "6"),
            Map.entry("spark.hadoop.parquet.block.size", Integer.toString(32 << 20)),
            // Records reach 1 MiB, and Spark's default of 4096 of them at a time would not fit.
            Map.entry("spark.sql.parquet.columnarReaderBatchSize", "128"),
            Map.entry("spark.sql.inMemoryColumnarStorage.batchSize", "1000"),
            Map.entry(
                    "spark.sql.streaming.stateStore.providerClass",
                    "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider"),
            Map.entry("spark.sql.streaming.stateStore.rocksdb.changelogCheckpointing.enabled", "true"),
            Map.entry("spark.sql.streaming.stateStore.rocksdb.trackTotalNumberOfRows", "false"),
            Map.entry("spark.sql.streaming.stateStore.rocksdb.blockCacheSizeMB", "64"),
            Map.entry("spark.sql.streaming.stateStore.rocksdb.resetStatsOnLoad", "false"),
            Map.entry("spark.sql.streaming.stateStore.maintenanceInterval", "20s"),
            // A snapshot flushes RocksDB in the middle of a micro-batch.
            Map.entry("spark.sql.streaming.stateStore.minDeltasForSnapshot", "100"),
            Map.entry("spark.sql.streaming.minBatchesToRetain", "10"),
            Map.entry("spark.sql.streaming.pollingDelay", "200ms"),
            Map.entry("spark.sql.streaming.stopTimeout", "30s"),
            // The master dataset's query has a consumer for each partition. Past this many, every micro-batch connects
            // anew.
            Map.entry("spark.kafka.consumer.cache.capacity", "512"),
            Map.entry("spark.locality.wait", "500ms"),
            Map.entry("spark.cleaner.periodicGC.interval", "5min"),
            Map.entry("spark.redaction.regex", "(?i)secret|password|token|access[.]?key|jaas|keystore[.]key"),
            Map.entry("spark.sql.redaction.options.regex", "(?i)url|jaas|keystore"),
            // That line of the log would hold every property of a job, unredacted.
            Map.entry("spark.scheduler.listenerbus.logSlowEvent", "false"),
            Map.entry("spark.ui.retainedJobs", "100"),
            Map.entry("spark.ui.retainedStages", "200"),
            Map.entry("spark.sql.ui.retainedExecutions", "20"),
            Map.entry("spark.databricks.delta.snapshotPartitions", "1"),
            Map.entry("spark.databricks.delta.writeChecksumFile.enabled", "false"),
            Map.entry("spark.delta.logStore.file.impl", "io.delta.storage.LocalLogStore"),
            Map.entry(
                    "spark.hadoop.fs.s3a.s3.client.factory.impl",
                    "dev.turnout.engine.objectstore.ConditionalS3Clients"),
            Map.entry("spark.hadoop.fs.file.impl", PlainLocalFileSystem.class.getName()));

    /** Within one JVM nothing crosses a network, and each micro-batch would allocate Spark's large pages anew. */
    private static final Map<String, String> LOCAL_DEFAULTS = Map.of(
            "spark.ui.enabled",
            "false",
            "spark.driver.host",
            "127.0.0.1",
            "spark.driver.bindAddress",
            "127.0.0.1",
            "spark.broadcast.compress",
            "false",
            "spark.broadcast.checksum",
            "false",
            "spark.shuffle.checksum.enabled",
            "false",
            "spark.buffer.pageSize",
            "2m");

    /** By file system. Spark's default renames without replacing, which is right for HDFS. */
    private static final Map<String, String> CHECKPOINT_MANAGERS = Map.of(
            "file",
            "org.apache.spark.sql.execution.streaming.FileSystemBasedCheckpointFileManager",
            "s3a",
            "dev.turnout.engine.objectstore.S3Checkpoints");

    private Sparks() {}

    public static SparkSession session(Settings settings) {
        JdkModules.openForSpark();
        return SparkSession.builder().config(conf(settings)).getOrCreate();
    }

    /** The file system settings that a session would have, without starting one. */
    public static org.apache.hadoop.conf.Configuration hadoop(Settings settings) {
        return SparkHadoopUtil.get().newConfiguration(conf(settings));
    }

    private static SparkConf conf(Settings settings) {
        SparkConf conf = new SparkConf();
        settings.spark().properties().forEach((name, value) -> conf.set(name, value.reveal()));
        conf.setIfMissing("spark.master", settings.spark().master());
        if (conf.get("spark.master").equals("local[*]")) {
            reserveSlotsForStreaming(conf);
        }
        DEFAULTS.forEach(conf::setIfMissing);
        conf.setIfMissing(
                "spark.sql.shuffle.partitions",
                Integer.toString(settings.speed().partitions()));
        conf.setIfMissing(
                "spark.sql.sources.parallelPartitionDiscovery.parallelism",
                Integer.toString(settings.speed().partitions()));
        if (conf.get("spark.master").startsWith("local")) {
            LOCAL_DEFAULTS.forEach(conf::setIfMissing);
        }
        String scheme = new org.apache.hadoop.fs.Path(settings.storage().checkpoints())
                .toUri()
                .getScheme();
        Optional.ofNullable(CHECKPOINT_MANAGERS.get(
                        scheme != null
                                ? scheme
                                : FileSystem.getDefaultUri(SparkHadoopUtil.get().newConfiguration(conf))
                                        .getScheme()))
                .ifPresent(manager -> conf.setIfMissing("spark.sql.streaming.checkpointFileManagerClass", manager));
        return conf;
    }

    /** Spark never takes a slot from a task, so with one for each core a micro-batch would wait for the batch run. */
    private static void reserveSlotsForStreaming(SparkConf conf) {
        int cores = Runtime.getRuntime().availableProcessors();
        conf.set("spark.master", "local[" + 2 * cores + "]");
        conf.setIfMissing("spark.default.parallelism", Integer.toString(cores));
    }

    /** Keeps batch work to its half of a local session's slots. On a cluster, the layers can have executors of their own. */
    public static <T> Dataset<T> leavingSlots(Dataset<T> rows) {
        var spark = rows.sparkSession().sparkContext();
        return spark.isLocal() ? rows.coalesce(spark.defaultParallelism()) : rows;
    }
}
