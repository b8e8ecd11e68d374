package dev.turnout.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Formats;
import dev.turnout.core.Json;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import dev.turnout.engine.migration.MasterOfFormat1;
import dev.turnout.storage.handover.Vacuum;
import dev.turnout.storage.kafka.Cut;
import io.delta.tables.DeltaTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/**
 * Every record that Kafka acknowledged, as raw bytes, in a Delta table. Each append carries one more row, a
 * <em>marker</em> with the cut that it reaches, so records and offsets are committed together.
 */
final class MasterDataset {
    private static final String MARKER = "cut";
    private static final String FORMAT = "format";
    private static final int MOST_APPENDS_UNCOMPACTED = 10;

    private final SparkSession spark;
    private final Folder folder;
    private final Folder records;
    private long compactedAt = -1;

    /** The dataset after {@code appends} appends. {@code losses} are those that the last one went on without. */
    record Marker(long appends, Cut cut, List<String> losses) {}

    MasterDataset(SparkSession spark, Settings settings) {
        this.spark = spark;
        this.folder = Folder.at(settings.storage().master(), spark);
        this.records = folder.resolve("records");
        requireKnownFormat(folder);
        if (folder.read(FORMAT).filter(version -> version.strip().equals("1")).isPresent()) {
            MasterOfFormat1.upgrade(spark, records, isEmpty());
            folder.resolve(FORMAT).delete();
        }
        if (folder.read(FORMAT).isEmpty()) {
            folder.write(FORMAT, Formats.MASTER_DATASET + "\n");
        }
    }

    static void requireKnownFormat(Folder folder) {
        folder.read(FORMAT)
                .ifPresent(version -> Formats.require(
                        "the master dataset in " + folder.uri(),
                        Integer.parseInt(version.strip()),
                        Formats.MASTER_DATASET));
    }

    Folder folder() {
        return folder;
    }

    boolean isEmpty() {
        return records.resolve("_delta_log").names().stream().noneMatch(name -> name.matches("\\d+\\.json"));
    }

    Marker marker() {
        if (isEmpty()) {
            return new Marker(0, Cut.START, List.of());
        }
        return parse(table().where(isMarker())
                .orderBy(functions.desc("offset"))
                .select("value")
                .first());
    }

    /** Every cut that this history has been at. */
    Stream<Cut> cuts() {
        return isEmpty()
                ? Stream.empty()
                : table().where(isMarker()).select("value").collectAsList().stream()
                        .map(row -> parse(row).cut());
    }

    private static Marker parse(Row marker) {
        return Json.read(new String(marker.<byte[]>getAs(0), UTF_8), Marker.class);
    }

    /** The records before a cut, whatever has been appended since. */
    Dataset<Row> recordsBefore(Cut cut) {
        if (isEmpty()) {
            return spark.createDataFrame(List.<Row>of(), Frames.RECORDS);
        }
        return table().where(functions.not(isMarker())).where(functions.not(isAfter(cut)));
    }

    /** False for a topic that the cut does not know. */
    static Column isAfter(Cut cut) {
        Column after = functions.lit(false);
        for (var topic : cut.topics().entrySet()) {
            int epoch = topic.getValue().epoch();
            Map<Integer, Long> ends = cut.offsets().topics().getOrDefault(topic.getKey(), Map.of());
            long[] byPartition = IntStream.range(0, ends.size())
                    .mapToLong(partition -> ends.getOrDefault(partition, 0L))
                    .toArray();
            Column end = functions.coalesce(
                    functions.get(functions.lit(byPartition), functions.col("partition")), functions.lit(0L));
            after = after.or(functions
                    .col("topic")
                    .equalTo(topic.getKey())
                    .and(functions
                            .col("epoch")
                            .gt(epoch)
                            .or(functions
                                    .col("epoch")
                                    .equalTo(epoch)
                                    .and(functions.col("offset").geq(end)))));
        }
        return after;
    }

    /** Appends nothing if the append with this marker's number has already been committed, by anyone. */
    void append(Dataset<Row> rows, Marker marker, Marker... earlier) {
        List<Row> markers = Stream.concat(Stream.of(earlier), Stream.of(marker))
                .map(each -> RowFactory.create(
                        MARKER,
                        "",
                        0,
                        0,
                        each.appends(),
                        System.currentTimeMillis(),
                        null,
                        Json.write(each).getBytes(UTF_8),
                        null))
                .toList();
        Sparks.leavingSlots(rows)
                .union(spark.createDataFrame(markers, Frames.RECORDS))
                .write()
                .format("delta")
                .mode(SaveMode.Append)
                .partitionBy("source")
                .option("txnAppId", "turnout-archive")
                .option("txnVersion", marker.appends())
                .option("delta.logRetentionDuration", "interval 1 days")
                .option("delta.dataSkippingNumIndexedCols", "0")
                .save(records.uri());
    }

    /** Merges small files and removes replaced ones, once enough appends have come since it last did. */
    void compactIfDue(Marker marker) {
        if (compactedAt < 0) {
            compactedAt = marker.appends() - marker.appends() % MOST_APPENDS_UNCOMPACTED;
        }
        if (marker.appends() - compactedAt >= MOST_APPENDS_UNCOMPACTED) {
            // Files past this size are left alone, or every compaction would rewrite the last gigabyte.
            spark.conf().set("spark.databricks.delta.optimize.minFileSize", 32L << 20);
            spark.conf().set("spark.databricks.delta.optimize.maxFileSize", 128L << 20);
            // In this order, replaced files stay until the next time, for a check that is still reading them.
            deleteUnusedFiles();
            DeltaTable.forPath(spark, records.uri()).optimize().executeCompaction();
            compactedAt = marker.appends();
        }
    }

    /** The records after a cut, and some before it: this bound is one that Parquet can skip row groups by. */
    Dataset<Row> recordsFrom(Cut cut) {
        Dataset<Row> records = all();
        for (var topic : cut.topics().entrySet()) {
            long least = cut.offsets().topics().getOrDefault(topic.getKey(), Map.of()).values().stream()
                    .min(Long::compare)
                    .orElse(0L);
            Column inAddedPartition = functions
                    .col("partition")
                    .geq(cut.offsets()
                            .topics()
                            .getOrDefault(topic.getKey(), Map.of())
                            .size());
            records = records.where(functions
                    .col("topic")
                    .notEqual(topic.getKey())
                    .or(functions.col("epoch").gt(topic.getValue().epoch()))
                    .or(inAddedPartition)
                    .or(functions.col("offset").geq(least)));
        }
        return records;
    }

    /** The records after one cut and up to another. Both cuts must have the same topics. */
    Dataset<Row> recordsBetween(Cut from, Cut to) {
        return recordsFrom(from).where(isAfter(from)).where(functions.not(isAfter(to)));
    }

    /** Every record, without the markers. */
    Dataset<Row> all() {
        return recordsBefore(Cut.START);
    }

    /** Deletes the matching records, and then every file that held them. */
    void erase(Column matches) {
        if (!isEmpty()) {
            DeltaTable.forPath(spark, records.uri())
                    .delete(functions.not(isMarker()).and(matches));
            deleteUnusedFiles();
        }
    }

    void deleteUnusedFiles() {
        new Vacuum() {
            @Override
            public Set<String> listFiles() {
                return records.names().stream()
                        .filter(name -> name.startsWith("source="))
                        .flatMap(source -> records.resolve(source).names().stream()
                                .filter(name -> name.endsWith(".parquet"))
                                .map(name -> source + "/" + name))
                        .collect(Collectors.toSet());
            }

            /** A change of the table's metadata conflicts with every other commit. */
            @Override
            public void failWritesUnderWay() {
                spark.sql("ALTER TABLE delta.`%s` SET TBLPROPERTIES ('turnout.fence' = '%s')"
                        .formatted(records.uri().replace("`", "``"), UUID.randomUUID()));
            }

            @Override
            public Set<String> heldFiles() {
                return Stream.of(table().inputFiles())
                        .map(MasterDataset::lastTwoNames)
                        .collect(Collectors.toSet());
            }

            @Override
            public void delete(String file) {
                records.resolve(file).delete();
            }
        }.run();
    }

    /** Spark and Hadoop spell the folders above them differently. */
    private static String lastTwoNames(String uri) {
        return uri.substring(uri.lastIndexOf("/source=") + 1);
    }

    private Dataset<Row> table() {
        return spark.read().format("delta").load(records.uri());
    }

    private static Column isMarker() {
        return functions.col("source").equalTo(MARKER);
    }
}
