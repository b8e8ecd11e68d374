package dev.turnout.speed.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RampedKafkaTest {
    @Test
    void aBacklogsMicroBatchesGrowFromFiftyThousandToTheSetting() {
        assertThat(LongStream.iterate(2000, last -> RampedKafka.limit(last, 1000, 2_000_000))
                        .skip(1)
                        .limit(3))
                .containsExactly(50_000L, 2_000_000L, 2_000_000L);
        assertThat(RampedKafka.limit(0, 0, 10)).isEqualTo(10);
    }

    @Test
    void theyStopGrowingAtAQuarterOfAnHour() {
        assertThat(RampedKafka.limit(200_000, 600_000, 2_000_000)).isEqualTo(300_000);
        assertThat(RampedKafka.limit(200_000, 1_800_000, 2_000_000)).isEqualTo(100_000);
    }
}
