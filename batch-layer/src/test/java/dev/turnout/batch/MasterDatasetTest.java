package dev.turnout.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Offsets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterDatasetTest {
    @TempDir
    Path directory;

    private static Cut cutAt(long offset) {
        return new Cut(new Offsets(Map.of("t", Map.of(0, offset))), Map.of("t", new Cut.Topic("posts", "id", 0)));
    }

    @Test
    void aRepeatedAppendAddsNothingAndSmallFilesDoNotPileUp() throws IOException {
        Settings settings =
                Settings.of(SettingsLoader.load(List.of(), Map.of("TURNOUT_STORAGE_MASTER", directory.toString())));
        try (SparkSession spark = Sparks.session(settings)) {
            MasterDataset master = new MasterDataset(spark, settings);
            for (long append : LongStream.concat(LongStream.of(1), LongStream.rangeClosed(1, 20))
                    .toArray()) {
                MasterDataset.Marker marker = new MasterDataset.Marker(append, cutAt(append), List.of());
                master.append(
                        spark.createDataFrame(
                                List.of(RowFactory.create("posts", "t", 0, 0, append - 1, 0L, null, new byte[1])),
                                Frames.RECORDS),
                        marker);
                master.compactIfDue(marker);
            }
            assertThat(master.marker().cut()).isEqualTo(cutAt(20));
            assertThat(master.recordsBefore(cutAt(15))
                            .select("offset")
                            .as(Encoders.LONG())
                            .collectAsList())
                    .containsExactlyInAnyOrderElementsOf(
                            LongStream.range(0, 15).boxed().toList());
        }
        // The merged file, and the eleven that it replaced in the last round.
        try (Stream<Path> files = Files.list(directory.resolve("records/source=posts"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                    .hasSize(12);
        }
    }
}
