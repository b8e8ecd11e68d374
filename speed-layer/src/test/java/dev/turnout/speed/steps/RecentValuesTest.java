package dev.turnout.speed.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RecentValuesTest {
    /** Some micro-batches fail, some run elsewhere, and some are larger than all that fits. */
    @Test
    void itNeverKnowsAValueThatTheStoreLacks() {
        Random random = new Random(1);
        StoreMemory memory = new StoreMemory();
        Map<String, byte[]> store = new HashMap<>();
        int known = 0;
        for (long version = 0; version < 2000; ) {
            RecentValues recent = random.nextInt(20) == 0 ? null : memory.lend(version, 4000);
            Map<String, byte[]> draft = new HashMap<>(store);
            for (int left = random.nextInt(random.nextInt(10) == 0 ? 100 : 10); left > 0; left--) {
                String key = "key " + random.nextInt(1 + random.nextInt(60));
                draft.putIfAbsent(key, RecentValues.ABSENT);
                if (recent != null && recent.get(key) != null) {
                    assertThat(recent.get(key)).isEqualTo(draft.get(key));
                    known++;
                }
                draft.put(key, random.nextInt(5) == 0 ? RecentValues.ABSENT : new byte[] {(byte) random.nextInt()});
                if (recent != null) {
                    recent.put(key, draft.get(key));
                }
            }
            if (random.nextInt(20) > 0) {
                store = draft;
                version++;
                if (recent != null) {
                    memory.giveBack(recent, version);
                }
            }
        }
        assertThat(known).isGreaterThan(2000);
    }
}
