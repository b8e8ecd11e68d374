package dev.turnout.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RampedKafkaTest {
    @Test
    void aBacklogsMicroBatchesGrowFromFiftyThousandToTheSetting() {
        assertThat(LongStream.iterate(2000, last -> RampedKafka.limit(last, 500_000))
                        .skip(1)
                        .limit(4))
                .containsExactly(50_000L, 200_000L, 500_000L, 500_000L);
        assertThat(RampedKafka.limit(0, 10)).isEqualTo(10);
    }
}
