package dev.turnout.core.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.view.ViewRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeadersTest {
    private static Iterator<byte[]> candidates(int depth, List<List<RowChange>> tasks) {
        return tasks.stream()
                .map(changes -> Wire.bytes(Leaders.Changes.of(depth, changes)::write))
                .iterator();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void theTopIsExactUnderRisesFallsAndWithdrawals(long seed) {
        Random random = new Random(seed);
        Map<String, ViewRow> all = new HashMap<>();
        Leaders leaders = new Leaders(3);
        AtomicInteger scans = new AtomicInteger();
        for (int round = 0; round < 500; round++) {

            List<RowChange> changes = random.ints(0, 40)
                    .distinct()
                    .limit(1 + random.nextInt(round % 10 == 0 ? 40 : 12))
                    .mapToObj(
                            key -> new RowChange(new ViewRow("k" + key, random.nextInt(8), ""), random.nextInt(3) == 0))
                    .toList();
            changes.forEach(change -> all.compute(change.key(), (key, old) -> change.row()));
            int half = random.nextInt(changes.size() + 1);
            leaders.apply(
                    candidates(3, List.of(changes.subList(0, half), changes.subList(half, changes.size()))), out -> {
                        scans.incrementAndGet();
                        all.values().forEach(out);
                    });
            leaders = Leaders.read(new Input(Wire.bytes(leaders::write)));
            assertThat(leaders.top())
                    .isEqualTo(all.values().stream()
                            .sorted(Comparator.comparing(ViewRow::measure)
                                    .reversed()
                                    .thenComparing(ViewRow::key))
                            .limit(3)
                            .toList());
        }
        assertThat(scans.get()).isBetween(1, 100);
    }

    @Test
    void aTopListOfLongTextsFitsOneWriteAndKeepsItsNumbers() {
        List<RowChange> changes = new ArrayList<>();
        IntStream.range(0, 120)
                .forEach(key -> changes.add(RowChange.to(new ViewRow(
                        "k" + key,
                        key,
                        "{\"sum\":1234567890123456.70,\"most\":\"" + "東".repeat(100_000) + key + "\"}"))));
        Leaders leaders = new Leaders(100);
        leaders.apply(candidates(100, List.of(changes)), out -> {});

        assertThat(leaders.top().stream()
                        .mapToInt(row -> row.json().getBytes(UTF_8).length)
                        .sum())
                .isBetween(1 << 20, 8 << 20);
        assertThat(leaders.top().stream().map(ViewRow::json))
                .hasSize(100)
                .doesNotHaveDuplicates()
                .allMatch(json -> json.startsWith("{\"sum\":1234567890123456.70,\"most\":\"東"));
    }

    @Test
    void keysSortByCodePoint() {
        assertThat(Stream.of("😀", "\uFFFD", "z").sorted(ViewRow::compareKeys)).containsExactly("z", "\uFFFD", "😀");
    }
}
