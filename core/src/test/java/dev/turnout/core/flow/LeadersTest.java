package dev.turnout.core.flow;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.view.ViewRow;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeadersTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void theTopIsExactUnderRisesFallsAndWithdrawals(long seed) {
        Random random = new Random(seed);
        Map<String, ViewRow> all = new HashMap<>();
        Leaders leaders = new Leaders(3);
        AtomicInteger scans = new AtomicInteger();
        for (int round = 0; round < 500; round++) {
            List<ViewRow> before = List.copyOf(all.values());
            List<RowChange> changes = random.ints(0, 40)
                    .distinct()
                    .limit(1 + random.nextInt(round % 10 == 0 ? 40 : 12))
                    .mapToObj(key -> new RowChange(
                            "k" + key, random.nextInt(3) == 0 ? null : new ViewRow("k" + key, random.nextInt(8), "")))
                    .toList();
            changes.forEach(change -> all.compute(change.key(), (key, old) -> change.row()));
            Leaders.Changes gathered = new Leaders.Changes(3);
            changes.forEach(gathered::add);
            leaders.apply(gathered, out -> {
                scans.incrementAndGet();
                (random.nextBoolean() ? before : all.values()).forEach(out);
            });
            leaders = Leaders.read(new Input(Wire.bytes(leaders::write)));
            assertThat(leaders.top())
                    .isEqualTo(all.values().stream()
                            .sorted(Comparator.comparing(ViewRow::rank)
                                    .reversed()
                                    .thenComparing(ViewRow::key))
                            .limit(3)
                            .toList());
        }
        assertThat(scans.get()).isBetween(1, 100);
    }

    @Test
    void keysSortByCodePoint() {
        assertThat(Stream.of("😀", "\uFFFD", "z").sorted(ViewRow::compareKeys)).containsExactly("z", "\uFFFD", "😀");
    }
}
