package dev.turnout.engine.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.flow.Keyed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PagesTest {
    private static final int PARTITIONS = 3;

    @Test
    void eachKeyComesOnceWithAllItsValuesAndLaterLevelsPassUnopened() {
        Random random = new Random(1);
        List<Page> pages = new ArrayList<>();
        PageWriter writer = new PageWriter(PARTITIONS, pages::add);
        Map<String, Integer> sent = new HashMap<>();
        // Enough for several rounds of sorting in each partition.
        for (int i = 0; i < 100_000; i++) {
            String key = "é\0" + random.nextInt(20_000);
            sent.merge(key, i % 300, Integer::sum);
            writer.add(1, new Keyed(key, new byte[i % 300]));
        }
        writer.add(2, new Keyed("later", new byte[1]));
        writer.addInitial(1, new Keyed("initial", new byte[1]));
        writer.flush();

        Map<String, Integer> read = new HashMap<>();
        List<String> others = new ArrayList<>();
        for (int each = 0; each < PARTITIONS; each++) {
            int partition = each;
            PageReader reader = new PageReader(
                    pages.stream()
                            .filter(page -> Page.partitionIn(page.address()) == partition)
                            .sorted(Comparator.comparingLong(Page::address))
                            .map(Page::toTuple)
                            .iterator(),
                    1);
            reader.bucket(Page.INITIAL).forEachRemaining(entry -> others.add(entry.key()));
            for (PageReader.Group group = reader.group(); group != null; group = reader.group()) {
                assertThat(read.put(
                                group.key(),
                                group.items().stream()
                                        .mapToInt(item -> item.value().length)
                                        .sum()))
                        .isNull();
            }
            reader.passOn(page -> page.forEach(entry -> others.add(entry.key() + " " + page.level())));
        }

        assertThat(read).isEqualTo(sent);
        assertThat(others).containsExactlyInAnyOrder("initial", "later 2");
    }
}
