package dev.turnout.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Offsets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterDatasetTest {
    private static SparkSession spark;
    private static CountDownLatch writing;
    private static CountDownLatch mayCommit;

    @TempDir
    Path directory;

    private MasterDataset master;

    @BeforeAll
    static void startSpark() {
        spark = Sparks.session(Settings.of(SettingsLoader.load(List.of(), Map.of())));
    }

    @AfterAll
    static void stopSpark() {
        spark.stop();
    }

    @BeforeEach
    void open() {
        directory = directory.resolve("a b");
        master = new MasterDataset(
                spark,
                Settings.of(SettingsLoader.load(List.of(), Map.of("TURNOUT_STORAGE_MASTER", directory.toString()))));
    }

    private static Cut cutAt(long offset) {
        return new Cut(new Offsets(Map.of("t", Map.of(0, offset))), Map.of("t", new Cut.Topic("posts", "id", 0)));
    }

    private static MasterDataset.Marker marker(long append) {
        return new MasterDataset.Marker(append, cutAt(append), List.of());
    }

    private static Dataset<Row> record(long offset) {
        return spark.createDataFrame(
                List.of(RowFactory.create("posts", "t", 0, 0, offset, 0L, null, new byte[1], null)), Frames.RECORDS);
    }

    private List<Long> offsetsBefore(long end) {
        return master.recordsBefore(cutAt(end))
                .select("offset")
                .as(Encoders.LONG())
                .collectAsList();
    }

    private long files(String source) {
        return Stream.ofNullable(
                        directory.resolve("records/source=" + source).toFile().list())
                .flatMap(Stream::of)
                .filter(name -> name.endsWith(".parquet"))
                .count();
    }

    @Test
    void aRepeatedAppendAddsNothingAndSmallFilesAreMerged() {
        for (long append : LongStream.concat(LongStream.of(1), LongStream.rangeClosed(1, 10))
                .toArray()) {
            master.append(record(append - 1), marker(append));
            master.compactIfDue(marker(append));
        }
        assertThat(files("posts"))
                .as("the merged file, and the ten that a check may be reading")
                .isEqualTo(11);
        master.deleteUnusedFiles();

        assertThat(files("posts")).isEqualTo(1);
        assertThat(master.marker().cut()).isEqualTo(cutAt(10));
        assertThat(offsetsBefore(7)).containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L, 6L);
    }

    @Test
    void aWriteWhoseFilesWereDeletedCannotCommit() throws InterruptedException {
        master.append(record(0), marker(1));
        writing = new CountDownLatch(1);
        mayCommit = new CountDownLatch(1);
        Dataset<Row> slow = record(1).coalesce(1).filter((FilterFunction<Row>) row -> {
            writing.countDown();
            return mayCommit.await(2, TimeUnit.MINUTES);
        });
        CompletableFuture<Void> successor = CompletableFuture.runAsync(() -> master.append(slow, marker(2)));
        writing.await();
        assertThat(Waiting.until(Duration.ofMinutes(1), () -> files("cut") == 2))
                .as("its marker is written")
                .isTrue();
        Waiting.sleep(Duration.ofSeconds(1));
        master.deleteUnusedFiles();
        mayCommit.countDown();

        assertThatThrownBy(successor::join).hasMessageContaining("MetadataChangedException");
        master.append(record(1), marker(2));
        assertThat(offsetsBefore(master.marker().appends())).containsExactlyInAnyOrder(0L, 1L);
    }

    @Test
    void aCommitIsNeverReplaced() throws IOException {
        master.append(record(0), marker(1));
        Path commit = directory.resolve("records/_delta_log/00000000000000000000.json");
        String before = Files.readString(commit);
        var stale = new org.apache.hadoop.fs.Path(
                Files.writeString(directory.resolve("stale"), "{}").toString());

        assertThat(stale.getFileSystem(spark.sparkContext().hadoopConfiguration())
                        .rename(stale, new org.apache.hadoop.fs.Path(commit.toString())))
                .isFalse();
        assertThat(commit).hasContent(before);
    }
}
