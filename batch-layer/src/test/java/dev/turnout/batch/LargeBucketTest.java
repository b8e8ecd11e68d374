package dev.turnout.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.flow.Keyed;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Sparks;
import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.PageReader;
import dev.turnout.engine.pages.PageWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class LargeBucketTest {
    private static final int KEYS = 20_000;

    /** One narrow scope is one bucket, and this one has 40 MB. */
    @Test
    void aBucketThatIsTooLargeToSortInPlaceStillGivesEachKeyOnce() {
        SparkSession spark = Sparks.session(Settings.of(SettingsLoader.load(List.of(), Map.of())));

        List<Integer> sizes = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(List.of(1), 1)
                .flatMap(unused -> {
                    List<Page> pages = new ArrayList<>();
                    PageWriter writer = new PageWriter(1, pages::add);
                    IntStream.range(0, 2 * KEYS)
                            .forEach(i -> writer.add(1, new Keyed("view\0lang:en\0" + i % KEYS, new byte[1000])));
                    IntStream.range(0, 200)
                            .forEach(i -> writer.add(1, new Keyed("view\0world\0" + i % 100, new byte[1])));
                    writer.flush();
                    PageReader reader = new PageReader(
                            pages.stream()
                                    .sorted(Comparator.comparingLong(Page::address))
                                    .map(Page::toTuple)
                                    .iterator(),
                            1);
                    return Stream.generate(reader::group)
                            .takeWhile(Objects::nonNull)
                            .map(group -> group.items().size())
                            .iterator();
                })
                .collect();

        assertThat(sizes).hasSize(KEYS + 100).containsOnly(2);
    }
}
