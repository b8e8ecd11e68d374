package dev.turnout.speed.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KnownKeysTest {
    @Test
    void itHasEveryKeyThatWasAddedAndFewOthers() {
        KnownKeys keys = new KnownKeys();
        assertThat(keys.mayHave("a")).isFalse();

        IntStream.range(0, 200_000).forEach(i -> keys.add("view\0world\0" + i));

        assertThat(IntStream.range(0, 200_000)).allMatch(i -> keys.mayHave("view\0world\0" + i));
        assertThat(IntStream.range(200_000, 400_000)
                        .filter(i -> keys.mayHave("view\0world\0" + i))
                        .count())
                .isLessThan(2000);
    }

    @Test
    void itSpeaksOnlyForVersionsThatItHasSeenMade() {
        KnownKeys keys = new KnownKeys();
        keys.reach(3);

        assertThat(keys.covers(3)).isTrue();
        assertThat(keys.covers(4)).isFalse();
    }
}
