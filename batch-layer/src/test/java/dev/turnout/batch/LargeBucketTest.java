package dev.turnout.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.flow.Keyed;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Sparks;
import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.PageReader;
import dev.turnout.engine.pages.PageShelves;
import dev.turnout.engine.pages.PageWriter;
import java.nio.ByteBuffer;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    /** Each page holds its own address and number. Sixty MB are more than the shelves keep themselves, and 60 kB are not. */
    @ParameterizedTest
    @ValueSource(ints = {30, 30_000})
    void shelvesGiveEachStepItsOwnPagesInOrder(int bytes) {
        SparkSession spark = Sparks.session(Settings.of(SettingsLoader.load(List.of(), Map.of())));

        List<String> taken = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(List.of(1), 1)
                .flatMap(unused -> {
                    PageShelves shelves = new PageShelves();
                    IntStream.range(0, 2000)
                            .map(i -> 1999 - i)
                            .forEach(i -> shelves.add(new Page(
                                    Page.address(i % 2, i / 1000, i % 1000),
                                    ByteBuffer.allocate(bytes).putInt(i).array())));
                    List<String> seen = new ArrayList<>();
                    IntStream.range(0, 6).forEach(step -> shelves.take(step % 2, step / 2)
                            .forEachRemaining(page -> seen.add(
                                    step + ": " + ByteBuffer.wrap(page._2()).getInt())));
                    seen.add("empty: " + shelves.isEmpty());
                    return seen.iterator();
                })
                .collect();

        assertThat(taken)
                .containsExactlyElementsOf(Stream.concat(
                                IntStream.range(0, 4).boxed().flatMap(step -> IntStream.range(0, 500)
                                        .mapToObj(i -> step + ": " + (step / 2 * 1000 + 2 * i + step % 2))),
                                Stream.of("empty: true"))
                        .toList());
    }
}
